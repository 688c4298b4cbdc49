/*
 * How much of a profile a compiler would throw away. It uses a function's counts only if both the
 * name and the hash of its structure are unchanged, and an instrumented build holds the same names
 * and hashes as the optimised one would look up.
 */
#ifndef PT_PROFILE_ANALYSIS_STALENESS_H
#define PT_PROFILE_ANALYSIS_STALENESS_H

#include "profile/profile.h"

typedef enum {
    PT_FUNCTION_MATCHES,
    PT_FUNCTION_CHANGED, /* the build has the name, with another hash */
    PT_FUNCTION_MISSING,
    PT_FATE_COUNT,
} pt_function_fate;

typedef struct {
    const pt_function *function;
    pt_function_fate fate;
    double counts; /* the sum of its counters */
    /* For a missing function: a new one that seems to be the same code. Otherwise NULL. */
    const pt_function *successor;
} pt_stale_function;

typedef struct {
    size_t function_counts[PT_FATE_COUNT];
    double counts[PT_FATE_COUNT];
    double total;
    size_t new_function_count;          /* in the build, with names that the profile lacks */
    PT_VECTOR(pt_stale_function) stale; /* those that ran, hottest first */
} pt_staleness;

/*
 * Fills a zeroed `result`, which borrows from both profiles and needs freeing even after a failure.
 * `build` holds functions without counters, and has the profile's variant.
 */
pt_error *pt_measure_staleness(const pt_profile *profile, const pt_profile *build,
                               pt_staleness *result);

void pt_staleness_free(pt_staleness *result);

static inline double pt_stale_counts(const pt_staleness *found) {
    return found->counts[PT_FUNCTION_CHANGED] + found->counts[PT_FUNCTION_MISSING];
}

#endif
