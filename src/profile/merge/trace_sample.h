/*
 * A sample of temporal traces that does not depend on the order in which they arrive. Each trace
 * draws its lot from a hash of its contents, and the lowest lots are kept.
 */
#ifndef PT_PROFILE_MERGE_TRACE_SAMPLE_H
#define PT_PROFILE_MERGE_TRACE_SAMPLE_H

#include "profile/merge/merge.h"

typedef struct {
    pt_trace trace;      /* owns its array */
    uint64_t stands_for; /* how many runs, if its file held only a sample; else 1 */
    uint64_t lot;
    size_t arrival;
} pt_drawn_trace;

/* Set `limits` and zero the rest. */
typedef struct {
    pt_trace_limits limits;
    PT_VECTOR(pt_drawn_trace) kept;
    uint64_t seen;
    size_t arrivals;
    size_t source_count;
    pt_map
        copies_index; /* from a trace's hash to how often it has come, so that copies draw apart */
    PT_VECTOR(uint64_t) copies;
} pt_trace_sample;

/* Takes the traces out of `source`. */
pt_error *pt_trace_sample_add(pt_trace_sample *sample, pt_profile *source);

/* Gives `profile` the sample. Traces that all came from one source keep their order. */
pt_error *pt_trace_sample_store(pt_trace_sample *sample, pt_profile *profile);

void pt_trace_sample_free(pt_trace_sample *sample);

#endif
