/* A GitHub-flavoured table, for pull-request comments and job summaries. */
#include "report/text/overview.h"

#include "base/escape.h"

#include <ctype.h>
#include <inttypes.h>

enum { RANGE_LIMIT = 20 }; /* per file: sites cap the length of a comment */

static bool fits_code_span(pt_string text) {
    for (size_t i = 0, length = 0; i < text.size; i += length) {
        length = pt_utf8_length((pt_string){text.data + i, text.size - i});
        if (!length || (uint8_t)text.data[i] < ' ' || strchr("`|\\<>&", text.data[i]))
            return false;
    }
    return text.size > 0;
}

/* Numeric references are text in every Markdown dialect, even inside a table. */
static void put_path(pt_output *output, pt_string path) {
    if (fits_code_span(path)) {
        pt_putf(output, "`%.*s`", PT_STRING_ARGS(path));
        return;
    }
    for (size_t i = 0, length = 0; i < path.size; i += PT_MAX(length, 1)) {
        length = pt_utf8_length((pt_string){path.data + i, path.size - i});
        uint8_t c = (uint8_t)path.data[i];
        if (length > 1 || (length && (isalnum(c) || c == '/' || c == ' ')))
            pt_put_bytes(output, path.data + i, length);
        else
            pt_putf(output, "&#%d;", length && c >= ' ' ? c : 0xfffd);
    }
}

static void put_cells(pt_output *output, const pt_overview *overview, const pt_totals *totals) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        if (!pt_overview_shows(overview, metric))
            continue;
        pt_ratio ratio = pt_metric_ratio(totals, metric);
        pt_putf(output, " | %s", pt_format_percent(ratio).text);
        if (ratio.count)
            pt_putf(output, " (%" PRIu64 "/%" PRIu64 ")", ratio.covered, ratio.count);
    }
    pt_put(output, " |");
}

static void put_ranges(pt_output *output, const pt_line_ranges *ranges, size_t limit) {
    for (size_t i = 0; i < PT_MIN(ranges->count, limit); i++)
        pt_putf(output, "%s %s", i ? "," : "", pt_format_range(ranges->items[i]).text);
    if (ranges->count > limit)
        pt_putf(output, " and %zu more", ranges->count - limit);
}

static void put_headings(pt_output *output, const pt_overview *overview) {
    size_t count = 0;
    pt_put(output, "| File");
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        if (pt_overview_shows(overview, metric)) {
            pt_putf(output, " | %s", pt_metric_name(metric));
            count++;
        }
    }
    pt_put(output, " | Uncovered lines |\n|---|");
    while (count--)
        pt_put(output, "--:|");
    pt_put(output, "---|\n");
}

void pt_put_markdown(pt_output *output, const pt_overview *overview) {
    pt_putf(output, "### Coverage%s", overview->only_changes ? " of changed lines" : "");
    if (!overview->row_count) {
        pt_put(output, "\n\nNo code to cover.\n");
        return;
    }
    pt_putf(output, ": %s\n\n", pt_format_percent(overview->sum.lines).text);
    put_headings(output, overview);
    for (size_t i = 0; i < overview->row_count; i++) {
        const pt_overview_row *row = &overview->rows[i];
        pt_put(output, "| ");
        put_path(output, row->path);
        put_cells(output, overview, &row->totals);
        put_ranges(output, &row->missed, overview->only_changes ? SIZE_MAX : RANGE_LIMIT);
        pt_put(output, " |\n");
    }
    pt_put(output, "| **Total**");
    put_cells(output, overview, &overview->sum);
    pt_put(output, " |\n");
}
