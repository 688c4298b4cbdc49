/*
 * A decoded mapping, one function at a time: for callers that have many profiles, in each of which
 * few functions ran. Functions go by their number in the mapping. All of this is thread-safe.
 */
#ifndef PT_COVERAGE_LLVM_SINGLE_H
#define PT_COVERAGE_LLVM_SINGLE_H

#include "coverage/llvm/counters.h"
#include "coverage/llvm/mapping.h"

size_t pt_mapped_function_count(const pt_coverage_mapping *mapping);

/* Adds the mapping's files to a model. `*files` suits a pt_evaluator, and lasts with `arena`. */
pt_error *pt_add_mapped_files(const pt_coverage_mapping *mapping, pt_coverage_builder *builder,
                              pt_arena *arena, pt_source_file ***files);

typedef struct {
    uint32_t function;
    const pt_function *counts; /* NULL if the profile lacks it */
} pt_function_link;

typedef PT_VECTOR(pt_function_link) pt_function_links;

/*
 * Appends the functions of the image that wrote `profile`, which is of one module. Without a build
 * id that is the image that fits best, or all that fit equally well.
 */
pt_error *pt_link_functions(const pt_coverage_mapping *mapping, const pt_profile *profile,
                            pt_function_links *links);

/* Evaluates a function and names it. */
pt_error *pt_evaluate_single(const pt_coverage_mapping *mapping, uint32_t number,
                             const pt_function_counts *counts, pt_evaluator *evaluator,
                             pt_coverage_function *function);

#endif
