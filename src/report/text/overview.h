/* A row per file with its totals and missed lines, for people: on a terminal or in Markdown. */
#ifndef PT_REPORT_TEXT_OVERVIEW_H
#define PT_REPORT_TEXT_OVERVIEW_H

#include "coverage/coverage.h"
#include "report/format.h"

typedef struct {
    pt_string path;
    pt_totals totals;
    pt_line_ranges missed; /* lines that are not code do not interrupt a range */
} pt_overview_row;

typedef struct {
    pt_overview_row *rows;
    size_t row_count;
    pt_totals sum;
    bool only_changes; /* set by the caller if a diff limits the report: no range is left out */
} pt_overview;

/*
 * Lists the files that have anything to cover, with paths relative to `root`. Free `overview`,
 * which starts zeroed, after a failure too.
 */
pt_error *pt_overview_build(pt_overview *overview, const pt_coverage *coverage, const char *root);
void pt_overview_free(pt_overview *overview);

/* At most 80 columns wide. */
void pt_put_terminal_table(pt_output *output, const pt_overview *overview);

/* The end of that table alone, which needs no rows. */
void pt_put_terminal_totals(pt_output *output, const pt_overview *overview);

void pt_put_markdown(pt_output *output, const pt_overview *overview);

typedef struct {
    char text[sizeof "4294967295-4294967295"];
} pt_range_text;

/* "7" or "7-12". */
pt_range_text pt_format_range(pt_line_range range);

/* Whether a metric deserves a place: lines always do, others if there is anything to cover. */
bool pt_overview_shows(const pt_overview *overview, pt_metric metric);

#endif
