/* Figures, names and paths that the summaries share, whatever their format. */
#ifndef PT_REPORT_FORMAT_H
#define PT_REPORT_FORMAT_H

#include "base/path.h"
#include "report/listing_options.h"

typedef enum {
    PT_METRIC_LINES,
    PT_METRIC_FUNCTIONS,
    PT_METRIC_INSTANTIATIONS,
    PT_METRIC_REGIONS,
    PT_METRIC_BRANCHES,
    PT_METRIC_MCDC,
    PT_METRIC_COUNT,
} pt_metric;

/* As a heading, such as "Lines". */
const char *pt_metric_name(pt_metric metric);
/* As in --fail-under-lines. */
const char *pt_metric_word(pt_metric metric);
pt_ratio pt_metric_ratio(const pt_totals *totals, pt_metric metric);

typedef struct {
    char text[sizeof "100.0%"];
} pt_percent_text;

/* "66.7%", or "-" with nothing to cover. Rounding never makes it 0.0% or 100.0%. */
pt_percent_text pt_format_percent(pt_ratio ratio);

/* Counts the outcomes that `branch` can have, and those that it had. */
void pt_add_outcomes(pt_ratio *ratio, const pt_branch *branch);

/* The function's name for people, in `scratch`, without the "file.c:" of a local one. */
pt_string pt_short_name(const pt_listing_options *options, const pt_coverage_function *function,
                        pt_output *scratch);

/*
 * The function's name, escaped for HTML or XML, without the "file.c:" of a local one. `scratch` is
 * memory that the caller keeps between calls.
 */
void pt_put_name_as_markup(pt_output *output, const pt_listing_options *options,
                           const pt_coverage_function *function, pt_output *scratch);

#endif
