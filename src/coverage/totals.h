/*
 * Sums. A line, region, branch outcome or MC/DC condition counts once, and is covered if any
 * instantiation covered it. Lines are those of the listing. The rest, in a macro, count
 * at each use, in the file that uses it.
 */
#ifndef PT_COVERAGE_TOTALS_H
#define PT_COVERAGE_TOTALS_H

#include "coverage/line_table.h"
#include "coverage/view.h"

/* 0 if there is nothing to cover. */
static inline double pt_percent(pt_ratio ratio) {
    return ratio.count ? (double)ratio.covered / (double)ratio.count * 100.0 : 0.0;
}

void pt_totals_add(pt_totals *sum, const pt_totals *totals);

/* The totals of the file whose segments `view` holds, from pt_view_file. */
pt_error *pt_view_totals(pt_view *view, const pt_coverage *coverage, pt_totals *totals);

/* One instantiation on its own. Overwrites `view`. */
pt_error *pt_function_totals(pt_view *view, const pt_coverage_function *function,
                             pt_totals *totals);

/* Works side by side. `(*per_file)[i]` belongs to coverage->files.items[i]; free it with free. */
pt_error *pt_coverage_totals(const pt_coverage *coverage, pt_totals **per_file, pt_totals *sum);

/* Never PT_SPARED: a spared function counts if it ran, and is otherwise excluded. */
pt_standing pt_group_standing(const pt_function_group *group);

/*
 * Replaces `branches`, and `conditions` unless it is NULL, with those that the totals of `file`
 * count, in order of site. `view` lends its scratch space and is otherwise unchanged.
 */
pt_error *pt_merge_branches(pt_view *view, const pt_source_file *file, pt_merged_branches *branches,
                            pt_merged_conditions *conditions);

#endif
