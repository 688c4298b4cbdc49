/* Says what a test would have to do: which outcome a branch lacks, and which vectors a decision. */
#ifndef PT_REPORT_MISSING_H
#define PT_REPORT_MISSING_H

#include "coverage/completion.h"
#include "coverage/line_table.h"
#include "coverage/view.h"
#include "report/quotes.h"

/* Those of a system macro have no text, and all stand at the start of its use. */
static inline bool pt_is_from_macro(const pt_merged_branch *merged) {
    return merged->in_macro || (merged->function && pt_position_key(merged->branch.start) ==
                                                        pt_position_key(merged->branch.end));
}

/* Whether there is an outcome that the branch could have had and did not, and a text to quote. */
bool pt_branch_lacks_outcome(const pt_merged_branch *merged);

/* For such a branch: "`!c` was never false". */
pt_error *pt_explain_branch(const pt_explainer *self, const pt_merged_branches *all, size_t index);

/* One instantiation of a decision, at its place in a listing. */
typedef struct {
    const pt_coverage_function *function;
    const pt_decision *decision;
    pt_position site; /* where it starts, or the use of its macro does */
    uint32_t body;    /* of the file's */
    uint32_t copy;    /* a macro may hold one decision twice */
} pt_placed_decision;

pt_error *pt_quote_condition(const pt_explainer *self, const pt_placed_decision *placed,
                             uint32_t column);

/* In order of site, with the instantiations of one decision next to each other. */
typedef PT_VECTOR(pt_placed_decision) pt_placed_decisions;

/* Both replace `list`. A file has those that its totals count. */
pt_error *pt_place_file_decisions(pt_placed_decisions *list, const pt_source_file *file);
pt_error *pt_place_part_decisions(pt_placed_decisions *list, const pt_coverage_function *function,
                                  uint32_t part);

/* The instantiations of one decision. */
typedef struct {
    const pt_placed_decision *items;
    size_t count;
} pt_decision_run;

pt_decision_run pt_decision_run_at(const pt_placed_decisions *list, size_t first);

bool pt_run_has_vectors(pt_decision_run run);

/* One condition over a run: nothing to cover, not covered, or covered by any. */
pt_ratio pt_run_condition_ratio(pt_decision_run run, uint32_t condition);
pt_ratio pt_run_ratio(pt_decision_run run);

/*
 * Writes a line for each condition that has no pair and for each vector that is needed, with
 * `before` and `after` around it. The first line gives their numbers.
 */
pt_error *pt_explain_decision(const pt_explainer *self, pt_decision_run run, const char *before,
                              const char *after);

#endif
