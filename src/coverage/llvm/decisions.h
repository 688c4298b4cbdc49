#ifndef PT_COVERAGE_LLVM_DECISIONS_H
#define PT_COVERAGE_LLVM_DECISIONS_H

#include "coverage/llvm/function.h"

/* A decision, a condition or an expansion, in the order of the mapping. */
typedef struct {
    pt_position start, end;
    uint32_t part;
    pt_region_kind kind;
    /*
     * A decision's bitmap index and condition count; a condition's id and its successors when true
     * and false, all plus one; an expansion's part.
     */
    uint32_t values[3];
    bool is_folded[2]; /* as in pt_condition_node */
} pt_mcdc_item;

typedef PT_VECTOR(pt_mcdc_item) pt_mcdc_items;

/* Sets the decisions of `function`, in `arena`. */
pt_error *pt_build_decisions(const pt_mcdc_items *items, pt_arena *arena,
                             pt_function_mapping *function);

#endif
