/* Formats with one remark a line, each tied to a place in the sources. */
#include "base/escape.h"
#include "coverage/tabulate.h"
#include "report/export/services.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const pt_result *result;
    bool for_github;
} annotator;

static void put_github_value(pt_output *output, pt_string text) {
    for (size_t i = 0; i < text.size; i++) {
        if ((uint8_t)text.data[i] < ' ' && text.data[i] != '\r' && text.data[i] != '\n')
            pt_put_char(output, '?');
        else if (strchr("%\r\n:,", text.data[i]))
            pt_putf(output, "%%%02X", text.data[i]);
        else
            pt_put_char(output, text.data[i]);
    }
}

/* `message` is our own text, with nothing in it to escape. */
static void annotate(const annotator *self, pt_output *output, const char *path,
                     pt_line_range lines, const char *message) {
    pt_string shown = pt_shown_path(self->result, path);
    if (self->for_github) {
        pt_put(output, "::warning file=");
        put_github_value(output, shown);
        pt_putf(output, ",line=%u,endLine=%u,title=Coverage::%s\n", lines.first, lines.last,
                message);
    } else {
        pt_put_printable(output, shown);
        pt_putf(output, ":%u: warning: %s\n", lines.first, message);
    }
}

static void annotate_range(const annotator *self, pt_output *output, const char *path,
                           pt_line_range lines, const char *verb) {
    char message[80];
    snprintf(message, sizeof message, "line%s %s %s", lines.first == lines.last ? "" : "s",
             pt_format_range(lines).text, verb);
    annotate(self, output, path, lines, message);
}

static void annotate_ratio(const annotator *self, pt_output *output, const char *path,
                           uint32_t line, pt_ratio ratio, const char *what) {
    char message[120];
    snprintf(message, sizeof message, "%" PRIu64 " of %" PRIu64 " %s", ratio.count - ratio.covered,
             ratio.count, what);
    if (ratio.covered < ratio.count)
        annotate(self, output, path, (pt_line_range){line, line}, message);
}

static pt_error *annotate_file(void *context, size_t index, const pt_tabulator *result,
                               pt_output *output) {
    const annotator *self = context;
    const pt_source_file *file = self->result->coverage->files.items[index];
    const pt_line_table *table = &result->table;
    pt_row_walk walk = {.table = table};
    size_t range_end = 0, condition = 0;
    pt_ratio outcomes;
    for (const pt_line_row *row; (row = pt_next_row(&walk, &outcomes));) {
        pt_ratio conditions = {0};
        for (; condition < table->conditions.count &&
               table->conditions.items[condition].line <= row->line;
             condition++) {
            conditions.count++;
            conditions.covered += table->conditions.items[condition].shown == PT_SHOWN_BOTH;
        }
        pt_line_range range;
        if (row->count) {
            annotate_ratio(self, output, file->path, row->line, outcomes,
                           "branch outcomes never taken");
            annotate_ratio(self, output, file->path, row->line, conditions,
                           "MC/DC conditions not covered");
        } else if (walk.line > range_end && pt_next_missed_range(file, table, &range_end, &range)) {
            annotate_range(self, output, file->path, range, "never ran");
        }
    }
    return NULL;
}

/* GitHub shows only the first few annotations of a step, so the gravest come first. */
static pt_error *annotate_all(const annotator *self, pt_output *output, pt_totals *sum) {
    const pt_coverage *coverage = self->result->coverage;
    for (size_t i = 0; i < coverage->unbuilt_files.count; i++) {
        const pt_absent_file *file = &coverage->unbuilt_files.items[i];
        uint32_t line = PT_MAX(file->line, 1);
        annotate(self, output, file->path, (pt_line_range){line, line}, file->reason);
    }
    const pt_comparison *comparison = self->result->comparison;
    for (size_t i = 0; comparison && i < comparison->files.count; i++) {
        const pt_file_change *change = &comparison->files.items[i];
        for (size_t j = 0; j < change->lost.count; j++)
            annotate_range(self, output, change->path, change->lost.items[j], "lost coverage");
    }
    return pt_write_tables(coverage, annotate_file, (void *)self, output, sum);
}

pt_error *pt_export_github(const pt_result *result, const pt_listing_options *options,
                           pt_output *output, pt_totals *sum) {
    (void)options;
    return annotate_all(&(annotator){result, true}, output, sum);
}

pt_error *pt_export_editor_lines(const pt_result *result, const pt_listing_options *options,
                                 pt_output *output, pt_totals *sum) {
    (void)options;
    return annotate_all(&(annotator){result, false}, output, sum);
}

static void put_exclusion(pt_output *output, pt_string path, const pt_exclusion *exclusion) {
    static const char *const effects[] = {[PT_EXCLUDES_LINES] = "",
                                          [PT_EXCLUDES_BRANCHES] = "the branches of ",
                                          [PT_EXCLUDES_CODE] = "the code in ",
                                          [PT_SPARES_CODE] = "the failing side in "};
    pt_line_range lines = {exclusion->start.line, exclusion->end.line};
    pt_put_printable(output, path);
    pt_putf(output, ":%u: excluded %sline%s %s: ", lines.first, effects[exclusion->effect],
            lines.first == lines.last ? "" : "s", pt_format_range(lines).text);
    pt_put_printable(output, pt_string_of(exclusion->reason));
    pt_put_char(output, '\n');
}

pt_error *pt_export_exclusions(const pt_result *result, const pt_listing_options *options,
                               pt_output *output, pt_totals *sum) {
    (void)options;
    const pt_coverage *coverage = result->coverage;
    for (size_t i = 0; i < coverage->excluded_files.count; i++) {
        pt_put_printable(output, pt_shown_path(result, coverage->excluded_files.items[i].path));
        pt_put(output, ":1: excluded the file: ");
        pt_put_printable(output, pt_string_of(coverage->excluded_files.items[i].reason));
        pt_put_char(output, '\n');
    }
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        for (size_t j = 0; j < file->exclusion_count; j++)
            if (pt_exclusion_is_shown(file, &file->exclusions[j]))
                put_exclusion(output, pt_shown_path(result, file->path), &file->exclusions[j]);
    }
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    return pt_coverage_totals(coverage, &per_file, sum);
}
