/* What the test vectors of an MC/DC decision prove. */
#ifndef PT_COVERAGE_MCDC_H
#define PT_COVERAGE_MCDC_H

#include "coverage/coverage.h"

/* Whether the condition counts, and still needs a pair. */
static inline bool pt_condition_is_open(const pt_condition *condition) {
    return !condition->folded && !condition->is_waived && !condition->covered;
}

/* The one condition that both vectors evaluate with different results, or `width`. */
size_t pt_only_difference(const uint8_t *a, const uint8_t *b, size_t width);

/* Marks the conditions that the vectors of `decision` cover, and gives each its pair. */
void pt_find_independence_pairs(pt_decision *decision);

/*
 * Gives `sum` the vectors of `more` too, which has as many conditions, and finds its pairs anew.
 * The vectors are copied to `arena`.
 */
pt_error *pt_add_test_vectors(pt_decision *sum, const pt_decision *more, pt_arena *arena);

/*
 * For a report: waives the conditions of the file's functions that can have no pair, and covers
 * those whose pair ran in two instantiations.
 */
pt_error *pt_judge_conditions(const pt_source_file *file);

#endif
