/*
 * A sample of temporal traces that does not depend on the order in which they arrive.
 *
 * Reservoir sampling would depend on that order, so this is bottom-k sampling: each trace gets a
 * pseudo-random priority, and the k traces with the lowest are kept. The priority is a hash of the
 * trace's contents. Equal traces would then be all kept or all dropped, so the hash also takes in
 * how many equal ones have come before: the first of them, the second, and so on. That gives the
 * same set of priorities in any order. A trace that stands for n runs, because its file held only a
 * sample, has its priority divided by n, which makes it about n times as likely to stay.
 */
#ifndef PT_PROFILE_MERGE_TRACE_SAMPLE_H
#define PT_PROFILE_MERGE_TRACE_SAMPLE_H

#include "profile/merge/merge.h"

typedef struct {
    pt_trace trace;      /* owns its array */
    uint64_t stands_for; /* how many runs, if its file held only a sample; else 1 */
    uint64_t priority;
    size_t arrival;
} pt_sampled_trace;

/* Set `limits` and zero the rest. */
typedef struct {
    pt_trace_limits limits;
    uint64_t seed;
    PT_VECTOR(pt_sampled_trace) kept;
    uint64_t seen;
    size_t arrivals;
    size_t source_count;
    pt_map copies_index;        /* from a trace's hash to its place in `copies` */
    PT_VECTOR(uint64_t) copies; /* how many equal traces have come */
} pt_trace_sample;

/* Takes the traces out of `source`. */
pt_error *pt_trace_sample_add(pt_trace_sample *sample, pt_profile *source);

/* Gives `profile` the sample. Traces that all came from one source keep their order. */
pt_error *pt_trace_sample_store(pt_trace_sample *sample, pt_profile *profile);

void pt_trace_sample_free(pt_trace_sample *sample);

#endif
