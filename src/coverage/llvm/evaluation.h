/*
 * The stages of pt_mapping_evaluate, which evaluate.c runs in this order.
 *
 *   match.c     looks each binary's functions up in its profile
 *   resolve.c   settles which functions are shown, and whose counts they get
 *   count.c     evaluates each of those, side by side
 *   variants.c  relates functions that share a name
 */
#ifndef PT_COVERAGE_LLVM_EVALUATION_H
#define PT_COVERAGE_LLVM_EVALUATION_H

#include "coverage/llvm/records.h"

/* What the build ids in a profile say of a binary. */
typedef enum { PT_NEVER_RAN, PT_MAY_HAVE_RUN, PT_RAN } pt_run_evidence;

typedef struct pt_candidate pt_candidate;

/* What one profile has under a function's name. */
typedef struct pt_match {
    const pt_profile *profile;
    const pt_function *counts; /* NULL if the profile has the name only with other hashes */
    const char *image_name;
    pt_candidate *candidate;
    struct pt_match *next; /* of the same candidate */
    pt_run_evidence evidence;
    bool withdrawn; /* the counts belong to another function */
} pt_match;

/* A record in one evaluation, which may or may not become a function of the model. */
struct pt_candidate {
    const pt_function_record *record;
    pt_source_file *file;   /* where it is defined */
    const char *image_name; /* of the first image that has it */
    pt_string name;         /* only if no profile has it */
    pt_match *matches;
    const pt_candidate *counter_set; /* equal in candidates that match the same counters; or NULL */
    pt_coverage_function *function;
    pt_totals *llvm_totals;
    uint32_t order; /* its place in the report; at first, that of its first appearance */
    bool fits;      /* some binary has it without a mismatch */
    bool is_listed;
    bool is_in_llvm_totals;
    bool is_refused; /* by `keep_function` */
    bool is_short_of_counters;
};

typedef PT_VECTOR(pt_candidate *) pt_candidates;

typedef struct {
    const pt_coverage_mapping *mapping;
    const pt_evaluation_options *options;
    pt_coverage_builder builder;
    pt_source_file **files; /* by their place in the mapping */

    pt_candidate *candidates; /* in order of first appearance */
    size_t candidate_count;
    pt_candidates namesakes; /* those whose records have one */
    pt_candidates ordered;   /* those to count, in the order of the report */
    pt_arena arena;          /* for what the model does not need */
} pt_evaluation;

pt_error *pt_match_functions(pt_evaluation *evaluation, pt_profiled_binary *binaries,
                             size_t binary_count);
pt_error *pt_resolve_candidates(pt_evaluation *evaluation);
pt_error *pt_count_candidates(pt_evaluation *evaluation);
pt_error *pt_relate_variants(pt_evaluation *evaluation);

/* Empty if neither a profile nor the binary has it. */
static inline pt_string pt_candidate_name(const pt_candidate *candidate) {
    const pt_match *match = candidate->matches;
    if (!match)
        return candidate->name;
    return match->counts ? match->counts->name
                         : pt_profile_name(match->profile, candidate->record->name_md5);
}

/* How many warnings of one kind to give, so that a stale profile does not fill the screen. */
static inline size_t pt_warning_limit(const pt_evaluation *evaluation) {
    return evaluation->options->all_warnings ? SIZE_MAX : 10;
}

#endif
