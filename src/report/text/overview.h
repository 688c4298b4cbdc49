/* A row per file with its totals and missed lines, for people: on a terminal or in Markdown. */
#ifndef PT_REPORT_TEXT_OVERVIEW_H
#define PT_REPORT_TEXT_OVERVIEW_H

#include "report/result.h"

typedef struct {
    pt_string path;
    pt_totals totals;
    pt_line_ranges missed;
} pt_overview_row;

typedef struct {
    const pt_result *result;
    pt_overview_row *rows;
    size_t row_count;
    pt_totals sum;
} pt_overview;

/* Lists the files that have anything to cover. Set `result` first, and free it after a failure too.
 */
pt_error *pt_overview_build(pt_overview *overview);
void pt_overview_free(pt_overview *overview);

/* At most 80 columns wide. */
pt_error *pt_put_terminal_table(pt_output *output, const pt_overview *overview);

/* What follows the rows of that table, and needs none. */
pt_error *pt_put_terminal_totals(pt_output *output, const pt_overview *overview);

/* At most 65,000 bytes, which a comment on a pull request may have. */
pt_error *pt_put_markdown(pt_output *output, const pt_overview *overview);

/* The `count` lines and functions that ran most. Sets `sum` to the totals. */
pt_error *pt_put_hot_spots(pt_output *output, const pt_result *result,
                           const pt_listing_options *options, size_t count, pt_totals *sum);

/* Whether a metric deserves a place: lines always do, others if there is anything to cover. */
bool pt_overview_shows(const pt_overview *overview, pt_metric metric);

#endif
