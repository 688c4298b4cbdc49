/*
 * Flags cannot be subtracted, so a process starts in a segment that has none set. Otherwise its
 * buffers, and a file that it moves to, would get those of earlier runs. Another segment of the
 * same binary keeps them instead.
 */
#ifndef PT_HOSTED_FILE_FLAGS_H
#define PT_HOSTED_FILE_FLAGS_H

#include "hosted/file/segment.h"

/*
 * Moves the flags of a segment to `keeper`. Both are mappable and free, and `own` is their module.
 * Without a keeper it gives EEXIST if there are any.
 */
PT_INTERNAL pt_status pt_hand_over_flags(pt_os_file file, const pt_segment *segment,
                                         const pt_segment *keeper, const pt_module *own);

#endif
