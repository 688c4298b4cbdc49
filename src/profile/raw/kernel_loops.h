/*
 * The body of kernels.c, included once per instruction set. It expects KERNEL(name) to make a
 * function's name, KERNEL_TARGET to give its attributes, and KERNEL(lanes) to be the widest type
 * that the set has: the compiler turns operators on that into AVX2 or NEON instructions.
 */

KERNEL_TARGET static inline KERNEL(lanes) KERNEL(load)(const void *at) {
    KERNEL(lanes) lanes;
    memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

KERNEL_TARGET static inline uint64_t KERNEL(or_lanes)(KERNEL(lanes) lanes) {
    uint64_t words[sizeof lanes / 8];
    memcpy(words, &lanes, sizeof lanes);
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < PT_COUNT_OF(words); i++)
        bits |= words[i];
    return bits;
}

KERNEL_TARGET static bool KERNEL(equal_under_mask)(const uint8_t *a, const uint8_t *b, size_t size,
                                                   pt_bytes mask) {
    size_t done = 0;
    for (; size - done >= mask.size; done += mask.size) {
        KERNEL(lanes) different = {0};
        for (size_t i = 0; i < mask.size; i += sizeof different)
            different |= (KERNEL(load)(a + done + i) ^ KERNEL(load)(b + done + i)) &
                         KERNEL(load)(mask.data + i);
        if (KERNEL(or_lanes)(different))
            return false;
    }
    for (size_t i = 0; done + i < size; i++)
        if ((a[done + i] ^ b[done + i]) & mask.data[i])
            return false;
    return true;
}

KERNEL_TARGET static size_t KERNEL(find_used_blocks)(const uint8_t *counters, size_t block_count,
                                                     uint32_t *used, uint64_t *bits) {
    size_t used_count = 0;
    uint64_t all_bits = 0;
    for (size_t block = 0; block < block_count; block++) {
        KERNEL(lanes) lanes = {0};
#pragma GCC unroll 8
        for (size_t i = 0; i < PT_BLOCK_SIZE; i += sizeof lanes)
            lanes |= KERNEL(load)(counters + block * PT_BLOCK_SIZE + i);
        uint64_t block_bits = KERNEL(or_lanes)(lanes);
        all_bits |= block_bits;
        used[used_count] = (uint32_t)block;
        used_count += block_bits != 0;
    }
    *bits |= all_bits;
    return used_count;
}

KERNEL_TARGET static void KERNEL(add_blocks)(uint64_t *sums, const uint8_t *counters,
                                             const uint32_t *used, size_t used_count) {
    for (size_t block = 0; block < used_count; block++) {
        size_t start = (size_t)used[block] * PT_BLOCK_SIZE;
        uint8_t *sum = (uint8_t *)sums + start;
#pragma GCC unroll 8
        for (size_t i = 0; i < PT_BLOCK_SIZE; i += sizeof(KERNEL(lanes))) {
            KERNEL(lanes) lanes = KERNEL(load)(sum + i) + KERNEL(load)(counters + start + i);
            memcpy(sum + i, &lanes, sizeof lanes);
        }
    }
}

static const pt_kernels KERNEL(kernels) = {KERNEL_NAME, KERNEL(equal_under_mask),
                                           KERNEL(find_used_blocks), KERNEL(add_blocks)};

#undef KERNEL
#undef KERNEL_NAME
#undef KERNEL_TARGET
