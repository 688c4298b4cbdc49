/* Bytes as one zstd frame. */
#ifndef PT_COVERAGE_TESTS_FRAME_H
#define PT_COVERAGE_TESTS_FRAME_H

#include "base/arena.h"
#include "base/error.h"

/* Starting zstd costs more than a small frame, so a thread keeps this. Zero-initialise it. */
typedef struct {
    struct ZSTD_CCtx_s *compressor;
    struct ZSTD_DCtx_s *expander;
} pt_framer;

void pt_framer_free(pt_framer *framer);

/* In both, `framer` may be NULL. */
pt_error *pt_make_frame(pt_framer *framer, pt_bytes bytes, pt_arena *arena, pt_bytes *frame);

/* The result is in `arena`. A frame that would expand out of all proportion is refused. */
pt_error *pt_expand_frame(pt_framer *framer, pt_bytes frame, pt_arena *arena, pt_bytes *bytes);

#endif
