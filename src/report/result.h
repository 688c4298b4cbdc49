/* What `report` has found, and the words that all its formats use for it. */
#ifndef PT_REPORT_RESULT_H
#define PT_REPORT_RESULT_H

#include "coverage/compare/compare.h"
#include "coverage/tests/index.h"
#include "report/format.h"

typedef struct pt_result {
    const pt_coverage *coverage;
    const char *base;                /* the folder that paths are relative to */
    bool only_changes;               /* a diff limits `coverage` */
    const pt_comparison *comparison; /* of the whole project; NULL without a baseline */
    const pt_test_index *tests;      /* NULL if none are known; its paths are relative to `base` */
} pt_result;

static inline pt_string pt_shown_path(const pt_result *result, const char *path) {
    return pt_relative_path(path, result->base);
}

/* Appends "2 files, 12 lines and 4 branch outcomes". False if nothing is excluded. */
bool pt_put_excluded_amounts(pt_output *output, const pt_result *result, const pt_totals *sum);

/* Whether the exclusion bears on a line that the report is about. */
bool pt_exclusion_is_shown(const pt_source_file *file, const pt_exclusion *exclusion);

typedef struct {
    char text[sizeof "4294967295-4294967295"];
} pt_range_text;

/* "7" or "7-12". */
pt_range_text pt_format_range(pt_line_range range);

/* Appends "7, 9-12", and after `limit` ranges "and 3 more". */
void pt_put_ranges(pt_output *output, const pt_line_ranges *ranges, size_t limit);

typedef struct {
    char text[sizeof "-100.00"];
} pt_change_text;

/* "+1.25" points, "0" for none and "" if a side has nothing to cover. Rounding hides no change. */
pt_change_text pt_format_change(pt_ratio before, pt_ratio after);

/* Whether both sides of the comparison have the metric. */
bool pt_is_compared(const pt_comparison *comparison, pt_metric metric);

/* "new", "gone", "not measured", "renamed" or "". */
const char *pt_file_fate(const pt_file_change *change);

/* Appends "3 lines lost coverage, and 1 gained it". */
void pt_put_line_changes(pt_output *output, const pt_comparison *comparison);

/* The indexes of the changed files, those that lost most first. Free `*order` with free. */
pt_error *pt_order_changes(const pt_comparison *comparison, size_t **order);

#endif
