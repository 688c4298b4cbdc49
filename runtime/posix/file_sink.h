/* A buffered pt_sink that writes to a file or compares with it. Only one is in use at a time. */
#ifndef PT_POSIX_FILE_SINK_H
#define PT_POSIX_FILE_SINK_H

#include "core/write.h"

typedef struct {
    pt_sink sink;
    int descriptor;
    bool compares; /* a difference gives the status EILSEQ */
    size_t offset; /* of the buffered bytes */
    size_t buffered;
} pt_file_sink;

void pt_file_sink_start(pt_file_sink *file, int descriptor, size_t offset, bool compares);

/* Writes this byte up to `offset`. */
void pt_file_sink_fill(pt_file_sink *file, size_t offset, uint8_t byte);

/* Goes on at another offset. */
void pt_file_sink_seek(pt_file_sink *file, size_t offset);

/* Returns the sink's status. */
int pt_file_sink_flush(pt_file_sink *file);

#endif
