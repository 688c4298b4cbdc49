/* Seeded random numbers that are the same on every machine. */
#ifndef PT_TESTS_RANDOM_H
#define PT_TESTS_RANDOM_H

#include <stdint.h>

uint64_t random_next(uint64_t *state);

/* From 0 to `bound` - 1. */
uint64_t random_below(uint64_t *state, uint64_t bound);

#endif
