/*
 * How alike two profiles are. Each count becomes a share of its profile's total, and the overlap is
 * the sum of the smaller of each pair of shares: 1 for proportional profiles, 0 for disjoint ones.
 */
#ifndef PT_PROFILE_ANALYSIS_OVERLAP_H
#define PT_PROFILE_ANALYSIS_OVERLAP_H

#include "profile/profile.h"

/* A sum of counts, or a share of one, for each kind of count. */
typedef struct {
    double counters;
    double values[PT_VALUE_KIND_COUNT];
} pt_amounts;

typedef struct {
    pt_amounts base_sum;
    pt_amounts test_sum;
    pt_amounts shared;     /* the overlap */
    pt_amounts mismatched; /* the share of the test profile whose functions differ in the base */
    pt_amounts unique;     /* the share whose functions the base lacks */
    size_t shared_count;   /* of functions; of counters in one function's overlap */
    size_t mismatched_count;
    size_t unique_count;
} pt_overlap;

typedef struct {
    bool context_sensitive; /* compare those functions, rather than the others */
    /* A function in both profiles is reported if it has a count this large in the test profile, */
    uint64_t report_cutoff;
    pt_string report_name; /* or if this is not empty and is part of its name. */
    void (*report)(void *context, const pt_function *function, const pt_overlap *overlap);
    void *context;
} pt_overlap_options;

/* If either profile's counters sum to zero, only the sums are filled in. */
pt_error *pt_overlap_profiles(const pt_profile *base, const pt_profile *test,
                              const pt_overlap_options *options, pt_overlap *overlap);

#endif
