/* Compares a result with a baseline: the totals, each file, and each line that can be followed. */
#ifndef PT_COVERAGE_COMPARE_COMPARE_H
#define PT_COVERAGE_COMPARE_COMPARE_H

#include "coverage/select/changes.h"
#include "coverage/select/rules.h"

typedef struct {
    const pt_source_file *file; /* NULL if it has gone, or `is_unmeasured` */
    const char *path;
    const char *old_path; /* NULL if the file is new; differs if it was renamed */
    pt_totals before, after;
    pt_line_ranges lost, gained; /* by today's numbers */
    bool is_unmeasured; /* it is still there, but in no input, so all of it counts as uncovered */
} pt_file_change;

typedef struct {
    pt_totals before, after;
    PT_VECTOR(pt_file_change) files; /* those with any change, by path */
    uint64_t lost_count, gained_count;
    const char *commit; /* of the baseline, or NULL */
    pt_arena arena;
} pt_comparison;

/*
 * Fills a zeroed `comparison`, which then needs only `current`. `changes` may be NULL; it is taken
 * to lead from the baseline to the current sources. With `rules`, a file that only the baseline has
 * is looked for on disk. Free `comparison` after a failure too.
 */
pt_error *pt_compare(const pt_coverage *baseline, const pt_coverage *current,
                     const pt_changes *changes, const pt_rules *rules, pt_comparison *comparison);

void pt_comparison_free(pt_comparison *comparison);

#endif
