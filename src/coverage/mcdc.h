/* What the test vectors of an MC/DC decision prove. */
#ifndef PT_COVERAGE_MCDC_H
#define PT_COVERAGE_MCDC_H

#include "coverage/coverage.h"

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
