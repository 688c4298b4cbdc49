/*
 * Whether the lanes of a GPU wave ran each block together. A raw profile counts how often they
 * did; an indexed one keeps a bit per counter, set if that was at least nine times in ten.
 */
#ifndef PT_PROFILE_UNIFORMITY_H
#define PT_PROFILE_UNIFORMITY_H

#include "profile/profile.h"

/* Counts and bits are summed apart, so that the order of inputs does not matter. */
typedef struct pt_uniformity {
    uint64_t *all_runs; /* per counter, from raw profiles only; NULL if there were none */
    uint64_t *uniform_runs;
    pt_bytes bits; /* from indexed profiles */
} pt_uniformity;

/* Adds to `function`, which has as many counters as the addend's. False if out of memory. */
bool pt_uniformity_add(pt_function *function, const pt_uniformity *addend, uint64_t weight,
                       pt_arena *arena);

/* The bytes of an indexed profile, one at a time. */
size_t pt_uniformity_size(const pt_function *function);
uint8_t pt_uniformity_byte(const pt_function *function, size_t index);

#endif
