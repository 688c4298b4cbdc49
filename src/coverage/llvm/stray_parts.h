#ifndef PT_COVERAGE_LLVM_STRAY_PARTS_H
#define PT_COVERAGE_LLVM_STRAY_PARTS_H

#include "coverage/llvm/function.h"

/* Gives a site to each part of `function` that has none, and sets `has_stray_parts`. */
pt_error *pt_place_stray_parts(pt_function_mapping *function);

/* Takes those sites away again from `parts`, a copy of those of `function`. */
void pt_unplace_stray_parts(const pt_function_mapping *function, pt_part_mapping *parts);

#endif
