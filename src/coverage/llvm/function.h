/* The mapping of one function, decoded. It has counters where the model has counts. */
#ifndef PT_COVERAGE_LLVM_FUNCTION_H
#define PT_COVERAGE_LLVM_FUNCTION_H

#include "coverage/llvm/format.h"
#include "coverage/llvm/test_vectors.h"

/*
 * A counter is an id with a PT_TAG_ in its low bits: zero, one of the profile's, or an expression.
 */
typedef uint64_t pt_counter;

/* A sum or difference of two counters. The tag of whatever refers to it says which. */
typedef struct {
    uint32_t operands[2];
} pt_expression;

/* The next four mirror pt_part, pt_region, pt_branch and pt_decision. */
typedef struct {
    pt_counter first_counter; /* which is also that of the macro use that leads here */
    uint32_t file;            /* in the mapping's list */
    uint32_t first_region, first_branch;
    uint32_t site, depth;
} pt_part_mapping;

typedef struct {
    pt_position start, end;
    pt_counter counter;
    uint32_t expanded_part;
    uint32_t kind;
} pt_region_mapping;

typedef struct {
    pt_position start, end;
    pt_counter if_true, if_false;
    uint32_t part;
    uint32_t kind;
} pt_branch_mapping;

typedef struct {
    pt_position start, end;
    uint32_t part;
    pt_decision_graph graph;
    pt_condition *conditions; /* one for each node, none of them covered */
} pt_decision_mapping;

typedef struct pt_function_mapping {
    pt_part_mapping *parts; /* an extra one closes the last */
    pt_region_mapping *regions;
    pt_branch_mapping *branches;
    pt_decision_mapping *decisions;
    pt_expression *expressions;
    uint32_t part_count, region_count, branch_count, decision_count;
    size_t expression_count;
    bool has_stray_parts;  /* no expansion leads to them, so that their sites are estimates */
    bool has_truth_tables; /* its bitmap has clang 18's layout */
} pt_function_mapping;

#endif
