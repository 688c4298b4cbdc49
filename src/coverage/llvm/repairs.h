#ifndef PT_COVERAGE_LLVM_REPAIRS_H
#define PT_COVERAGE_LLVM_REPAIRS_H

#include "coverage/llvm/function.h"

typedef PT_VECTOR(const pt_region_mapping *) pt_region_stack;

/*
 * Corrects the regions of `function` to which clang gave the wrong counter, and sets `*is_repaired`
 * if a count changes. `open` is scratch space.
 */
pt_error *pt_repair_counts(const pt_function_mapping *mapping, pt_coverage_function *function,
                           pt_region_stack *open, bool *is_repaired);

/*
 * dead_code.c. Takes out of an evaluated function's totals what no test could run. `mapping` has
 * its expressions even if the function never ran.
 */
void pt_find_dead_code(const pt_function_mapping *mapping, pt_coverage_function *function);

/* stray_parts.c. Gives a site to each part that has none, and sets `has_stray_parts`. */
pt_error *pt_place_stray_parts(pt_function_mapping *function);

/* Takes those sites away again from `parts`, a copy of those of `function`. */
void pt_unplace_stray_parts(const pt_function_mapping *function, pt_part_mapping *parts);

#endif
