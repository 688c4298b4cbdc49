/* A GitHub-flavoured table, for pull-request comments and job summaries. */
#include "report/text/overview.h"

#include "base/escape.h"
#include "base/sort.h"

#include <ctype.h>
#include <inttypes.h>

/* Sites cap the length of a comment. Each list stops at its share of that, and says so. */
enum {
    UNBUILT_END = 8000,
    CHANGES_END = 40000,
    FILES_END = 64000,
    RANGE_LIMIT = 20, /* per file */
    CHANGED_RANGE_LIMIT = 200,
};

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

/* Takes back the row that began at `start` if the page has grown past `end`. */
static bool row_fits(pt_output *page, size_t start, size_t end) {
    bool fits = page->size <= end;
    page->size = fits ? page->size : start;
    return fits;
}

static void put_unbuilt_files(pt_output *page, const pt_result *result) {
    const pt_absent_files *files = &result->coverage->unbuilt_files;
    size_t shown = 0;
    for (; shown < files->count; shown++) {
        size_t start = page->size;
        pt_put(page, shown ? ", " : "**Changed, but not built:** ");
        put_path(page, pt_shown_path(result, files->items[shown].path));
        if (files->items[shown].line)
            pt_putf(page, " (line %" PRIu32 ")", files->items[shown].line);
        if (!row_fits(page, start, UNBUILT_END))
            break;
    }
    if (shown < files->count)
        pt_putf(page, " and %zu more", files->count - shown);
    pt_put(page, files->count ? "\n\n" : "");
}

static void put_compared_cells(pt_output *page, const pt_comparison *comparison,
                               const pt_totals *before, const pt_totals *after) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        if (!pt_is_compared(comparison, metric))
            continue;
        pt_change_text change =
            pt_format_change(pt_metric_ratio(before, metric), pt_metric_ratio(after, metric));
        pt_putf(page, " | %s", pt_format_percent(pt_metric_ratio(after, metric)).text);
        if (change.text[0] && change.text[1])
            pt_putf(page, " (%s)", change.text);
    }
}

static void put_file_change(pt_output *page, const pt_result *result,
                            const pt_file_change *change) {
    pt_put(page, "| ");
    put_path(page, pt_shown_path(result, change->path));
    if (change->file && change->old_path && *pt_file_fate(change)) {
        pt_put(page, ", renamed from ");
        put_path(page, pt_shown_path(result, change->old_path));
    } else if (*pt_file_fate(change)) {
        pt_putf(page, " (%s)", pt_file_fate(change));
    }
    put_compared_cells(page, result->comparison, &change->before, &change->after);
    pt_put(page, " | ");
    pt_put_ranges(page, &change->lost, CHANGED_RANGE_LIMIT);
    pt_put(page, " | ");
    pt_put_ranges(page, &change->gained, RANGE_LIMIT);
    pt_put(page, " |\n");
}

static pt_error *put_comparison(pt_output *page, const pt_result *result) {
    const pt_comparison *comparison = result->comparison;
    PT_SCOPED(pt_free_pointer) size_t *order = NULL;
    PT_TRY(pt_order_changes(comparison, &order));
    pt_put(page, "Against the baseline, ");
    pt_put_line_changes(page, comparison);
    pt_put(page, ".\n\n| File");
    size_t column_count = 0, shown = 0;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        if (pt_is_compared(comparison, metric) && ++column_count)
            pt_putf(page, " | %s", pt_metric_name(metric));
    pt_put(page, " | Lost | Gained |\n|---|");
    while (column_count--)
        pt_put(page, "--:|");
    pt_put(page, "---|---|\n");
    for (; shown < comparison->files.count; shown++) {
        size_t start = page->size;
        put_file_change(page, result, &comparison->files.items[order[shown]]);
        if (!row_fits(page, start, CHANGES_END))
            break;
    }
    pt_put(page, "| **Whole project**");
    put_compared_cells(page, comparison, &comparison->before, &comparison->after);
    pt_put(page, " | | |\n\n");
    if (shown < comparison->files.count)
        pt_putf(page, "%zu more changed files are not shown.\n\n", comparison->files.count - shown);
    return NULL;
}

/* Returns how many fit. */
static size_t put_rows(pt_output *page, const pt_overview *overview, const pt_keyed *order) {
    for (size_t i = 0; i < overview->row_count; i++) {
        const pt_overview_row *row = &overview->rows[order ? order[i].value : i];
        size_t start = page->size;
        pt_put(page, "| ");
        put_path(page, row->path);
        put_cells(page, overview, &row->totals);
        pt_put(page, row->missed.count ? " " : "");
        pt_put_ranges(page, &row->missed,
                      overview->result->only_changes ? CHANGED_RANGE_LIMIT : RANGE_LIMIT);
        pt_put(page, " |\n");
        if (!row_fits(page, start, FILES_END))
            return i;
    }
    return overview->row_count;
}

static pt_error *put_files(pt_output *page, const pt_overview *overview) {
    put_headings(page, overview);
    size_t start = page->size, count = overview->row_count, shown = put_rows(page, overview, NULL);
    if (shown < count) {
        PT_SCOPED(pt_free_pointer) pt_keyed *order = calloc(count, sizeof *order);
        PT_TRY_ALLOC(order);
        for (size_t i = 0; i < count; i++)
            order[i] = (pt_keyed){
                ~(overview->rows[i].totals.lines.count - overview->rows[i].totals.lines.covered),
                i};
        PT_TRY_ALLOC(pt_sort_keyed(order, count));
        page->size = start;
        shown = put_rows(page, overview, order);
    }
    pt_put(page, "| **Total**");
    put_cells(page, overview, &overview->sum);
    pt_put(page, " |\n");
    if (shown < count)
        pt_putf(page, "\n%zu more files, with fewer uncovered lines, are not shown.\n",
                count - shown);
    return NULL;
}

pt_error *pt_put_markdown(pt_output *output, const pt_overview *overview) {
    const pt_result *result = overview->result;
    PT_SCOPED(pt_output_free) pt_output page = {0};
    pt_putf(&page, "### Coverage%s", result->only_changes ? " of changed lines" : "");
    if (overview->row_count)
        pt_putf(&page, ": %s", pt_format_percent(overview->sum.lines).text);
    pt_put(&page, "\n\n");
    put_unbuilt_files(&page, result);
    if (result->comparison)
        PT_TRY(put_comparison(&page, result));
    if (overview->row_count)
        PT_TRY(put_files(&page, overview));
    else
        pt_put(&page, result->coverage->unbuilt_files.count ? "No changed line was measured.\n"
                                                            : "No code to cover.\n");
    size_t start = page.size;
    pt_put(&page, "\nExcluded: ");
    if (pt_put_excluded_amounts(&page, result, &overview->sum))
        pt_put(&page, ".\n");
    else
        page.size = start;
    pt_put_string(output, pt_output_text(&page));
    return pt_output_finish(&page);
}
