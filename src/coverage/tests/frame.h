/* Bytes as one zstd frame. */
#ifndef PT_COVERAGE_TESTS_FRAME_H
#define PT_COVERAGE_TESTS_FRAME_H

#include "base/arena.h"
#include "base/error.h"

pt_error *pt_make_frame(pt_bytes bytes, pt_arena *arena, pt_bytes *frame);

/* The result is in `arena`. A frame that would expand out of all proportion is refused. */
pt_error *pt_expand_frame(pt_bytes frame, pt_arena *arena, pt_bytes *bytes);

#endif
