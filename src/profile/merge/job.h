/* The state of a merge, shared by merge.c, which runs it, and add_input.c, which adds a file. */
#ifndef PT_PROFILE_MERGE_JOB_H
#define PT_PROFILE_MERGE_JOB_H

#include "profile/merge/accumulator_cache.h"
#include "profile/merge/groups.h"
#include "profile/merge/trace_sample.h"

/* One thread's own. Its memory is reused from file to file. */
typedef struct {
    pt_group_set sums;
    pt_arena contents;
    pt_arena scratch;
    pt_profile decoded;
} pt_merge_worker;

/* The first input that has one kind of instrumentation. */
typedef struct {
    uint64_t variant;
    size_t input;
} pt_first_of_kind;

typedef struct {
    const pt_merge_input *inputs;
    size_t input_count;
    const pt_merge_options *options;
    bool by_binary;
    pt_merge_worker *workers;
    unsigned worker_count;
    size_t stretch_length; /* see input_of */
    _Atomic size_t end;    /* inputs from here on are left unread */
    pt_accumulator_cache accumulators;
    pt_mutex correlator_lock;

    pt_mutex lock; /* guards the rest */
    pt_merge_outcome *outcome;
    pt_trace_sample traces;
    PT_VECTOR(pt_first_of_kind) kinds;
    size_t first_failure; /* an input, or SIZE_MAX */
    pt_error *failure;
    size_t done;
} pt_merge_job;

/* Adds all of one input or none of it, unless memory runs out. */
pt_error *pt_merge_one_input(pt_merge_job *job, pt_merge_worker *worker, size_t input);

/*
 * Moves an accumulator's counts into the worker's sums, and frees it. In the last round the sums
 * keep its memory, since nothing else will need that.
 */
pt_error *pt_drain_accumulator(const pt_merge_job *job, pt_merge_worker *worker,
                               pt_cached_accumulator *entry, bool is_last_round);

#endif
