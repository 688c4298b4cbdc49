/* Arithmetic on counts, which stops at a ceiling rather than wrap. */
#ifndef PT_PROFILE_COUNTS_H
#define PT_PROFILE_COUNTS_H

#include <stdbool.h>
#include <stdint.h>

/* Adds `count` times `weight` to `*sum`. Returns true if that had to stop at `ceiling`. */
static inline bool pt_add_weighted(uint64_t *sum, uint64_t count, uint64_t weight,
                                   uint64_t ceiling) {
    uint64_t result;
    bool overflow = __builtin_mul_overflow(count, weight, &result) ||
                    __builtin_add_overflow(result, *sum, &result) || result > ceiling;
    *sum = overflow ? ceiling : result;
    return overflow;
}

#endif
