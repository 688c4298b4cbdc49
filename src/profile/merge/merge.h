/* Adds up profiles of any kinds and versions. The result does not depend on order or threads. */
#ifndef PT_PROFILE_MERGE_MERGE_H
#define PT_PROFILE_MERGE_MERGE_H

#include "base/messenger.h"
#include "profile/combine.h"
#include "profile/raw/raw.h"

typedef struct {
    const char *path; /* with `memory`, only a name for messages */
    uint64_t weight;  /* at least 1 */
    pt_bytes memory;  /* if `data` is set, the contents; no file is opened */
    bool may_vanish;  /* it was found in a folder, where a running program may remove it */
} pt_merge_input;

/* Temporal traces are cut to a length, and a fair sample of them is kept. */
typedef struct {
    uint64_t max_length;
    uint64_t max_count;
} pt_trace_limits;

enum { PT_DEFAULT_TRACE_LENGTH = 10000, PT_DEFAULT_TRACE_COUNT = 100 };

/* Zeroed options are the defaults. */
typedef struct {
    unsigned threads;     /* 0 for one per processor */
    bool skip_bad_inputs; /* list unreadable inputs in the outcome, rather than fail at the first */
    bool accept_huge_counters; /* a raw counter above 2^56 otherwise counts as damage */
    uint64_t trace_seed;       /* chooses another sample of traces */
    bool leave_unsettled;      /* for a partial sum, whose functions keep their conflicts */
    const pt_trace_limits *trace_limits;
    const pt_correlator *correlator;
    const pt_messenger *messenger; /* optional; hears only of progress */
} pt_merge_options;

typedef struct {
    size_t input;
    pt_error *error;
} pt_skipped_input;

/* What the caller should tell the user. Zero it before the merge, and free it after. */
typedef struct {
    PT_VECTOR(pt_skipped_input) skipped; /* in input order; these added nothing */
    size_t empty_count;                  /* files of no bytes, which are always passed over */
    size_t first_empty;
    size_t vanished_count; /* also passed over, and not worth a word */
    pt_conflicts conflicts;
} pt_merge_outcome;

void pt_merge_outcome_free(pt_merge_outcome *outcome);

/*
 * Fills an empty `merged`, which needs pt_profile_free even after a failure. Each name and hash is
 * in it once, and its binary ids are sorted and distinct.
 */
pt_error *pt_merge(const pt_merge_input *inputs, size_t input_count,
                   const pt_merge_options *options, pt_profile *merged, pt_merge_outcome *outcome);

/* The sum of the inputs that share one set of binary ids. */
typedef struct {
    pt_profile profile; /* `binary_ids` has one id for raw inputs, any number for indexed ones */
    size_t first_input;
    size_t input_count;
} pt_profile_group;

typedef PT_VECTOR(pt_profile_group) pt_profile_groups;

void pt_profile_groups_free(pt_profile_groups *groups);

/*
 * Like pt_merge, but keeps binaries apart; the modules in one raw file are separated too. Raw
 * inputs without an id are grouped by their records, so different programs still do not mix.
 * Groups are in order of `first_input`.
 */
pt_error *pt_merge_by_binary(const pt_merge_input *inputs, size_t input_count,
                             const pt_merge_options *options, pt_profile_groups *groups,
                             pt_merge_outcome *outcome);

#endif
