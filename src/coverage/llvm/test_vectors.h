/* Which paths through an MC/DC decision were taken, and what they prove. */
#ifndef PT_COVERAGE_LLVM_TEST_VECTORS_H
#define PT_COVERAGE_LLVM_TEST_VECTORS_H

#include "coverage/coverage.h"

#define PT_OUTCOME UINT32_MAX

/* A condition, at the place of its id. Evaluation starts at id 0. */
typedef struct {
    uint32_t next[2];  /* the id to evaluate next when false and when true, or PT_OUTCOME */
    uint32_t column;   /* its place in pt_decision.conditions */
    bool is_folded[2]; /* it is a constant, and never false or true; both if the mapping omits which
                        */
    /* Set by pt_number_paths. */
    uint32_t in_order;   /* the id of the node at this place in an order that all edges follow */
    uint32_t offset[2];  /* what each way out adds to the number of a path */
    uint32_t path_count; /* how many paths lead here */
    uint32_t waiting;    /* ways in that are still to be counted */
} pt_condition_node;

typedef struct {
    pt_condition_node *nodes;
    uint32_t node_count;
    uint32_t path_count;   /* set by pt_number_paths */
    uint32_t bitmap_index; /* as the mapping has it */
} pt_decision_graph;

/* Gives each path the number that the compiler gave it. */
pt_error *pt_number_paths(pt_decision_graph *graph);

/* The bits that a function's decisions have set. */
typedef struct {
    pt_bytes bytes;
    bool has_truth_tables; /* clang 18's layout */
} pt_vector_bitmap;

/* Sets the vectors of `decision`, which of its conditions they cover, and which none could. */
pt_error *pt_read_test_vectors(const pt_decision_graph *graph, pt_vector_bitmap bitmap,
                               bool with_unrun, pt_arena *arena, pt_decision *decision);

#endif
