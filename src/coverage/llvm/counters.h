/* Gives the regions, branches and decisions of one function their counts in one profile. */
#ifndef PT_COVERAGE_LLVM_COUNTERS_H
#define PT_COVERAGE_LLVM_COUNTERS_H

#include "coverage/llvm/repairs.h"

typedef struct {
    const uint64_t *counters; /* NULL if the function never ran */
    size_t counter_count;
    pt_bytes bitmap;
    bool like_llvm; /* repair no counts, and wrap around instead of stopping at zero */
} pt_function_counts;

bool pt_has_run(const pt_function_counts *counts);

/* For one thread. Set the first four fields and zero the rest. */
typedef struct {
    pt_source_file *const *files; /* the model's, by their place in the mapping */
    /*
     * Parts are kept apart from the rest, so that going through all of them is a sequential read.
     */
    pt_arena *part_arena, *arena;
    bool lists_unrun_vectors;

    /* What the last call met. */
    bool lacks_counter; /* the profile has fewer counters than the mapping uses */
    bool is_corrected;  /* a count is not the one that llvm-cov gets */

    const pt_function_mapping *mapping;
    pt_function_counts counts;
    const char *problem;       /* a fault in the mapping */
    PT_VECTOR(int64_t) values; /* of the expressions */
    PT_VECTOR(uint8_t) states; /* how far each is evaluated */
    PT_VECTOR(uint32_t) stack;
    PT_VECTOR(uint64_t) first_counts; /* of the parts */
    pt_region_stack open_regions;
} pt_evaluator;

/* Fills in all of `function` but its name and its relations to others. */
pt_error *pt_evaluate_function(pt_evaluator *evaluator, const pt_function_mapping *mapping,
                               const pt_function_counts *counts, pt_coverage_function *function);

void pt_evaluator_free(pt_evaluator *evaluator);

#endif
