/* The count distribution that compilers use to tell hot code from cold. */
#ifndef PT_PROFILE_SUMMARY_H
#define PT_PROFILE_SUMMARY_H

#include "base/sort.h"
#include "profile/profile.h"

enum { PT_CUTOFF_SCALE = 1000000, PT_DEFAULT_CUTOFF_COUNT = 16 };

/* The cutoffs that an indexed profile stores, in parts per million. */
extern const uint32_t pt_default_cutoffs[PT_DEFAULT_CUTOFF_COUNT];

/* The `counter_count` counters of at least `min_count` make up `cutoff` of the total. */
typedef struct {
    uint32_t cutoff;
    uint64_t min_count;
    uint64_t counter_count;
} pt_cutoff;

/* Zero it, add functions, then ask for cutoffs. */
typedef struct {
    uint64_t function_count;
    uint64_t counter_count;
    uint64_t total;
    uint64_t max_count;
    uint64_t max_function_count; /* among first counters */
    uint64_t max_internal_count; /* among the others */
    PT_VECTOR(pt_keyed) nonzero_counts;
} pt_summary;

/* Passes over a function marked hot or warm. False if out of memory. */
bool pt_summary_add(pt_summary *summary, const pt_function *function);

/* Fills one entry of `results` for each of `cutoffs`, which must ascend. */
pt_error *pt_summary_cutoffs(pt_summary *summary, const uint32_t *cutoffs, size_t cutoff_count,
                             pt_cutoff *results);

void pt_summary_free(pt_summary *summary);

#endif
