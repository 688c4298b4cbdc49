/* Lets a merge add the common kind of record straight from a file, without decoding it. */
#ifndef PT_PROFILE_SHORTCUT_H
#define PT_PROFILE_SHORTCUT_H

#include "profile/profile.h"

/* Counters, still in the file, that are to be added to a function. */
typedef struct {
    pt_function *function;
    const uint8_t *counters; /* little-endian, and as many as the function has */
} pt_addition;

/*
 * A shortcut for merging. A record that is only counters, for a function that `sum` has, need not
 * be copied into the decoded profile: it may go to `additions`, or nowhere if it is all zero.
 */
typedef struct {
    PT_VECTOR(pt_addition) additions;
    const pt_profile *sum;
    pt_function *expected; /* the one after the last that was found in `sum` */
} pt_shortcut;

/* Profiles of one program list its functions in one order, which mostly saves the look-up. */
static inline pt_function *pt_shortcut_find(pt_shortcut *shortcut, uint64_t name_md5,
                                            uint64_t hash) {
    const pt_profile *sum = shortcut->sum;
    pt_function *function = shortcut->expected;
    if (!function || function == sum->functions.items + sum->functions.count ||
        function->name_md5 != name_md5 || function->hash != hash)
        function = pt_profile_find(sum, name_md5, hash);
    if (function)
        shortcut->expected = function + 1;
    return function;
}

/* The function of the sum that takes such a record, or NULL. */
static inline pt_function *pt_shortcut_target(pt_shortcut *shortcut, uint64_t name_md5,
                                              uint64_t hash, size_t counter_count) {
    pt_function *function = pt_shortcut_find(shortcut, name_md5, hash);
    bool fits = function && function->counter_count == counter_count && !function->sites &&
                !function->bitmap_size && !pt_function_is_pseudo(function);
    return fits ? function : NULL;
}

/* The C library's memcmp is vectorised, and has few branches for short lengths. */
static inline bool pt_counters_are_zero(const void *counters, size_t count) {
    return pt_load64(counters, false) == 0 &&
           memcmp(counters, (const uint8_t *)counters + 8, 8 * (count - 1)) == 0;
}

#endif
