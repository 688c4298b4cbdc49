/* The test vectors that an MC/DC decision still needs. */
#ifndef PT_COVERAGE_COMPLETION_H
#define PT_COVERAGE_COMPLETION_H

#include "coverage/coverage.h"

/* A decision with more possible test vectors than this gets none proposed. */
enum { PT_COMPLETION_LIMIT = 2048 };

typedef struct {
    uint8_t *vectors; /* laid out like those of a decision */
    uint32_t vector_count;
    /* For each condition, as in pt_condition. New vectors are numbered after those that ran. */
    uint32_t (*pairs)[2];
    bool is_fewest; /* false if the search was cut short, so that fewer might do */
} pt_completion;

/*
 * Finds few vectors that, with those of `decision`, give a pair to each condition that counts and
 * is not covered. The result is in `arena`.
 */
pt_error *pt_complete_decision(const pt_decision *decision, pt_arena *arena,
                               pt_completion *completion);

#endif
