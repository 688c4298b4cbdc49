#ifndef PT_BASE_INFLATE_H
#define PT_BASE_INFLATE_H

#include "base/arena.h"
#include "base/error.h"

/* The most that one compressed table may expand to. Real name tables stay under a tenth of it. */
#define PT_INFLATE_LIMIT (UINT64_C(1) << 30)

/* The most repetitive real tables, C++ names, shrink about 30 times. */
enum { PT_PLAUSIBLE_RATIO = 250, PT_PLAUSIBLE_SIZE = 16 << 20 };

/* Refuses `size` if it is past the limit, or large and out of all proportion to `stored_size`. */
pt_error *pt_check_expansion(uint64_t stored_size, uint64_t size);

/*
 * Expands a zlib stream that claims to hold `size` bytes into `arena`. A claim that the stream
 * cannot meet, or that is past the limit, is refused before anything is allocated.
 */
pt_error *pt_inflate(pt_bytes compressed, uint64_t size, pt_arena *arena, pt_bytes *expanded);

/* The same for a zstd frame. */
pt_error *pt_expand_zstd(pt_bytes compressed, uint64_t size, pt_arena *arena, pt_bytes *expanded);

#endif
