/*
 * File        Lines  Functions  Branches  Uncovered lines
 * src/a.c     80.0%     100.0%     50.0%  7, 12-14
 *
 * Regions and MC/DC appear only in the totals, which leaves room for paths and ranges.
 */
#include "report/text/overview.h"

#include "base/escape.h"

#include <inttypes.h>

enum {
    TABLE_WIDTH = 80,
    PATH_COLUMN_LIMIT = 32, /* a longer path gets a line of its own */
    RANGE_LINE_LIMIT = 3,   /* per file, when there are many */
    FEW_FILES = 3,
    SHORT_COMMIT = 12,
};

static const pt_metric columns[] = {PT_METRIC_LINES, PT_METRIC_FUNCTIONS, PT_METRIC_BRANCHES};

/* Takes one character, and returns its width: two for East Asian text and emoji, roughly. */
static size_t take_character(pt_string *text) {
    size_t length = pt_utf8_length(*text);
    uint8_t lead = (uint8_t)text->data[0];
    text->data += PT_MAX(length, 1);
    text->size -= PT_MAX(length, 1);
    return length && lead >= 0xe3 ? 2 : 1;
}

static size_t width_of(pt_string text) {
    size_t width = 0;
    while (text.size)
        width += take_character(&text);
    return width;
}

/* Ends at `column`, on the next line if the path reaches past it. */
static void put_path(pt_output *output, pt_string path, size_t column) {
    size_t width = width_of(path);
    if (width > TABLE_WIDTH) {
        pt_put(output, "...");
        for (width += strlen("..."); width > TABLE_WIDTH;)
            width -= take_character(&path);
    }
    pt_put_printable(output, path);
    if (width > column)
        pt_put_char(output, '\n');
    pt_put_repeated(output, ' ', width > column ? column : column - width);
}

/* Writes a file's percentages, or the headings for NULL. Returns the width. */
static size_t put_columns(pt_output *output, const pt_overview *overview, const pt_totals *totals) {
    size_t total_width = 0;
    for (size_t i = 0; i < PT_COUNT_OF(columns); i++) {
        if (!pt_overview_shows(overview, columns[i]))
            continue;
        const char *heading = pt_metric_name(columns[i]);
        size_t width = PT_MAX(strlen(heading), strlen("100.0%")) + 2;
        pt_percent_text percent =
            pt_format_percent(totals ? pt_metric_ratio(totals, columns[i]) : (pt_ratio){0});
        pt_putf(output, "%*s", (int)width, totals ? percent.text : heading);
        total_width += width;
    }
    return total_width;
}

static void put_ranges(pt_output *output, const pt_line_ranges *ranges, size_t indent,
                       size_t line_limit) {
    size_t column = indent;
    size_t lines = 1;
    for (size_t i = 0; i < ranges->count; i++) {
        pt_range_text range = pt_format_range(ranges->items[i]);
        bool is_last = i + 1 == ranges->count;
        size_t width = strlen(range.text) + !is_last;
        if (column > indent && column + 1 + width > TABLE_WIDTH) {
            pt_put_char(output, '\n');
            pt_put_repeated(output, ' ', column = indent);
            if (++lines >= line_limit && !is_last) {
                pt_putf(output, "  and %zu more", ranges->count - i);
                return;
            }
        }
        const char *space = column == indent ? "  " : " ";
        pt_putf(output, "%s%s%s", space, range.text, is_last ? "" : ",");
        column += strlen(space) + width;
    }
}

static void put_rule(pt_output *output) {
    pt_put_repeated(output, '-', TABLE_WIDTH);
    pt_put_char(output, '\n');
}

static void put_changed_lines(pt_output *output, const char *label, const pt_line_ranges *ranges,
                              size_t line_limit) {
    if (!ranges->count)
        return;
    pt_putf(output, "  %-6s", label);
    put_ranges(output, ranges, strlen("  gained"), line_limit);
    pt_put_char(output, '\n');
}

static void put_file_change(pt_output *output, const pt_result *result,
                            const pt_file_change *change, size_t path_column) {
    put_path(output, pt_shown_path(result, change->path), path_column);
    for (size_t i = 0; i < PT_COUNT_OF(columns); i++) {
        pt_ratio before = pt_metric_ratio(&change->before, columns[i]);
        pt_ratio after = pt_metric_ratio(&change->after, columns[i]);
        if (pt_is_compared(result->comparison, columns[i]))
            pt_putf(output, "%8s %7s", pt_format_percent(after).text,
                    i == 0 && !change->is_unmeasured && (!change->file || !change->old_path)
                        ? pt_file_fate(change)
                        : pt_format_change(before, after).text);
    }
    pt_put_char(output, '\n');
    if (change->file && change->old_path && *pt_file_fate(change)) {
        pt_put(output, "  renamed from ");
        pt_put_printable(output, pt_shown_path(result, change->old_path));
        pt_put_char(output, '\n');
    }
    if (change->is_unmeasured)
        pt_putf(output, "  %s\n", pt_file_fate(change));
    bool shows_all = result->comparison->files.count <= FEW_FILES;
    put_changed_lines(output, "lost", &change->lost, SIZE_MAX);
    put_changed_lines(output, "gained", &change->gained,
                      shows_all ? SIZE_MAX : RANGE_LINE_LIMIT + 1);
}

static void put_comparison(pt_output *output, const pt_result *result) {
    const pt_comparison *comparison = result->comparison;
    pt_put(output, "\nAgainst the baseline");
    if (comparison->commit) {
        pt_put(output, " at ");
        pt_put_printable(
            output, (pt_string){comparison->commit, pt_strnlen(comparison->commit, SHORT_COMMIT)});
    }
    pt_put(output, ": ");
    pt_put_line_changes(output, comparison);
    pt_put_char(output, '\n');
    if (comparison->files.count) {
        put_path(output, pt_string_of("File"), PATH_COLUMN_LIMIT);
        for (size_t i = 0; i < PT_COUNT_OF(columns); i++)
            if (pt_is_compared(comparison, columns[i]))
                pt_putf(output, "%16s", pt_metric_name(columns[i]));
        pt_put_char(output, '\n');
        put_rule(output);
    }
    for (size_t i = 0; i < comparison->files.count; i++)
        put_file_change(output, result, &comparison->files.items[i], PATH_COLUMN_LIMIT);
    put_rule(output);
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        pt_ratio before = pt_metric_ratio(&comparison->before, metric);
        pt_ratio after = pt_metric_ratio(&comparison->after, metric);
        if (pt_is_compared(comparison, metric))
            pt_putf(output, "Change in %-9s %7s  from %s to %s\n", pt_metric_word(metric),
                    pt_format_change(before, after).text, pt_format_percent(before).text,
                    pt_format_percent(after).text);
    }
}

static pt_error *put_notes(pt_output *output, const pt_overview *overview) {
    const pt_result *result = overview->result;
    PT_SCOPED(pt_output_free) pt_output amounts = {0};
    if (pt_put_excluded_amounts(&amounts, result, &overview->sum))
        pt_putf(output, "Excluded   %.*s\n", PT_STRING_ARGS(pt_output_text(&amounts)));
    for (size_t i = 0; i < result->coverage->unbuilt_files.count; i++) {
        const pt_absent_file *file = &result->coverage->unbuilt_files.items[i];
        pt_put(output, "Not built  ");
        pt_put_printable(output, pt_shown_path(result, file->path));
        if (file->line)
            pt_putf(output, ":%" PRIu32, file->line);
        pt_put_char(output, '\n');
    }
    if (result->comparison)
        put_comparison(output, result);
    return pt_output_finish(&amounts);
}

pt_error *pt_put_terminal_totals(pt_output *output, const pt_overview *overview) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        pt_ratio ratio = pt_metric_ratio(&overview->sum, metric);
        if (pt_overview_shows(overview, metric))
            pt_putf(output, "%-10s %6s  %" PRIu64 " of %" PRIu64 "%s\n", pt_metric_name(metric),
                    pt_format_percent(ratio).text, ratio.covered, ratio.count,
                    overview->result->only_changes && metric == PT_METRIC_LINES ? " changed" : "");
    }
    return put_notes(output, overview);
}

pt_error *pt_put_terminal_table(pt_output *output, const pt_overview *overview) {
    const pt_result *result = overview->result;
    if (!overview->row_count) {
        pt_put(output, !result->only_changes ? "No code.\n"
                       : result->coverage->unbuilt_files.count
                           ? "No changed line was measured.\n"
                           : "No changed line is code that counts.\n");
        return put_notes(output, overview);
    }
    size_t path_column = strlen("File");
    for (size_t i = 0; i < overview->row_count; i++)
        path_column = PT_MAX(path_column, width_of(overview->rows[i].path));
    path_column = PT_MIN(path_column, PATH_COLUMN_LIMIT);
    bool shows_all = result->only_changes || overview->row_count <= FEW_FILES;

    put_path(output, pt_string_of("File"), path_column);
    put_columns(output, overview, NULL);
    pt_put(output, "  Uncovered lines\n");
    put_rule(output);
    for (size_t i = 0; i < overview->row_count; i++) {
        const pt_overview_row *row = &overview->rows[i];
        put_path(output, row->path, path_column);
        size_t indent = path_column + put_columns(output, overview, &row->totals);
        put_ranges(output, &row->missed, indent, shows_all ? SIZE_MAX : RANGE_LINE_LIMIT + 1);
        pt_put_char(output, '\n');
    }
    put_rule(output);
    return pt_put_terminal_totals(output, overview);
}
