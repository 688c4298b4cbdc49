/* A pt_sink that writes to a file or compares with it. All share a buffer, which the lock guards.
 */
#ifndef PT_HOSTED_FILE_FILE_SINK_H
#define PT_HOSTED_FILE_FILE_SINK_H

#include "core/write.h"
#include "os/os.h"

typedef struct {
    pt_sink sink;
    pt_os_file file;
    bool compares; /* a difference gives the status EILSEQ */
    size_t offset; /* of the buffered bytes */
    size_t buffered;
} pt_file_sink;

PT_INTERNAL void pt_file_sink_start(pt_file_sink *output, pt_os_file file, size_t offset,
                                    bool compares);

/* Writes this byte up to `offset`. */
PT_INTERNAL void pt_file_sink_fill(pt_file_sink *output, size_t offset, uint8_t byte);

/* Goes on at another offset. */
PT_INTERNAL void pt_file_sink_seek(pt_file_sink *output, size_t offset);

/* The buffer, for other use while no sink is. */
PT_INTERNAL pt_range pt_file_buffer(void);

/* Returns the sink's status. */
PT_INTERNAL pt_status pt_file_sink_flush(pt_file_sink *output);

#endif
