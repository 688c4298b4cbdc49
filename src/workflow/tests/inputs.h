/* The tests that are to be indexed, and where their counts are. */
#ifndef PT_WORKFLOW_TESTS_INPUTS_H
#define PT_WORKFLOW_TESTS_INPUTS_H

#include "coverage/tests/index.h"
#include "workflow/run/folder.h"

/* Some of what a test ran: a raw file, or counters that stand in for those of a sum. */
typedef struct {
    uint32_t start; /* in pt_test_inputs.starts */
    const char *path;
    pt_bytes sum, counters;
} pt_test_piece;

/* Zero-initialise it. */
typedef struct {
    PT_VECTOR(pt_test) starts; /* a test may have started several times */
    PT_VECTOR(pt_test_piece) pieces;
    pt_arena arena;
} pt_test_inputs;

static inline void pt_test_inputs_free(pt_test_inputs *inputs) {
    PT_VECTOR_FREE(&inputs->starts);
    PT_VECTOR_FREE(&inputs->pieces);
    pt_arena_free(&inputs->arena);
}

#endif
