/* The three loops that touch every byte of a large merge, built for each instruction set. */
#ifndef PT_PROFILE_RAW_KERNELS_H
#define PT_PROFILE_RAW_KERNELS_H

#include "base/bytes.h"

/* Most counters never run, so they are handled in blocks, and blocks of zeros are passed over. */
enum { PT_BLOCK_COUNTERS = 32, PT_BLOCK_SIZE = PT_BLOCK_COUNTERS * 8 };

/* A mask's size is a multiple of this. */
enum { PT_VECTOR_SIZE = 32 };

/* Counters are in host byte order and need no alignment. */
typedef struct {
    const char *name;

    /* Whether `a` and `b` agree wherever the repeated `mask` has a bit set. */
    bool (*equal_under_mask)(const uint8_t *a, const uint8_t *b, size_t size, pt_bytes mask);

    /*
     * Lists the blocks that are not all zero and returns how many. ORs every counter into `bits`.
     */
    size_t (*find_used_blocks)(const uint8_t *counters, size_t block_count, uint32_t *used,
                               uint64_t *bits);

    /* Adds the listed blocks to `sums`. The caller rules out overflow. */
    void (*add_blocks)(uint64_t *sums, const uint8_t *counters, const uint32_t *used,
                       size_t used_count);
} pt_kernels;

/* The `rank`th fastest set that this processor runs, from 0; NULL after the portable one. */
const pt_kernels *pt_kernels_ranked(size_t rank);

#endif
