#include "report/html/findings.h"

#include "base/escape.h"
#include "report/html/page.h"

/* Longer lists would slow the index. The text formats have everything. */
enum { RANGE_LIMIT = 50, EXCLUSION_LIMIT = 1000 };

typedef struct {
    pt_output *output;
    const pt_result *result;
    const pt_html_folder *top;
    const char *root;
    const pt_html_entry **entries; /* by the index of the file; NULL if it has no page */
} writer;

/* Line 0 stands for the whole file. */
static void put_link(const writer *self, const pt_source_file *file, uint32_t line,
                     pt_string text) {
    const pt_html_entry *entry = file ? self->entries[file->index] : NULL;
    if (entry) {
        size_t number = (size_t)(entry - self->top->entries);
        pt_put(self->output, "<a href=\"");
        if (self->root) {
            pt_put(self->output, self->root);
            pt_html_put_url_path(self->output, pt_string_of(entry->page));
        }
        if (!self->root && (number || !line))
            pt_putf(self->output, line ? "#F%zu-L%u" : "#F%zu", number, line);
        else if (line)
            pt_putf(self->output, "#L%u", line);
        pt_put(self->output, "\">");
    }
    pt_put_markup_text(self->output, text);
    pt_put(self->output, entry ? "</a>" : "");
}

static void put_ranges(const writer *self, const pt_source_file *file,
                       const pt_line_ranges *ranges) {
    pt_put(self->output, "<td>");
    for (size_t i = 0; i < PT_MIN(ranges->count, (size_t)RANGE_LIMIT); i++) {
        pt_range_text range = pt_format_range(ranges->items[i]);
        pt_put(self->output, i ? ", " : "");
        put_link(self, file, ranges->items[i].first, pt_string_of(range.text));
    }
    if (ranges->count > RANGE_LIMIT)
        pt_putf(self->output, " and %zu more", ranges->count - RANGE_LIMIT);
    pt_put(self->output, "</td>");
}

static void put_changes(const writer *self, const pt_totals *before, const pt_totals *after) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        if (!pt_is_compared(self->result->comparison, metric))
            continue;
        pt_change_text change =
            pt_format_change(pt_metric_ratio(before, metric), pt_metric_ratio(after, metric));
        pt_putf(self->output, "<td class=\"number\">%s <b class=\"%s\">%s</b></td>",
                pt_format_percent(pt_metric_ratio(after, metric)).text,
                change.text[0] == '-'   ? "bad"
                : change.text[0] == '+' ? "good"
                                        : "muted",
                change.text);
    }
}

static void put_file_change(const writer *self, const pt_file_change *change) {
    pt_put(self->output, "<tr><th scope=\"row\">");
    put_link(self, change->file, 0, pt_shown_path(self->result, change->path));
    pt_putf(self->output, " <span class=\"muted\">%s", pt_file_fate(change));
    if (change->file && change->old_path && *pt_file_fate(change)) {
        pt_put(self->output, " from ");
        pt_put_markup_text(self->output, pt_shown_path(self->result, change->old_path));
    }
    pt_put(self->output, "</span></th>");
    put_changes(self, &change->before, &change->after);
    put_ranges(self, change->file, &change->lost);
    put_ranges(self, change->file, &change->gained);
    pt_put(self->output, "</tr>\n");
}

static pt_error *put_comparison(const writer *self) {
    const pt_comparison *comparison = self->result->comparison;
    PT_SCOPED(pt_free_pointer) size_t *order = NULL;
    PT_TRY(pt_order_changes(comparison, &order));
    pt_put(self->output,
           "<details id=\"baseline\" class=\"findings\" open><summary>Against the baseline, ");
    pt_put_line_changes(self->output, comparison);
    pt_put(self->output, "</summary><div><table>\n<tr><th>File</th>");
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        if (pt_is_compared(comparison, metric))
            pt_putf(self->output, "<th class=\"number\">%s</th>", pt_metric_name(metric));
    pt_put(self->output,
           "<th>Lost</th><th>Gained</th></tr>\n<tr><th scope=\"row\">Whole project</th>");
    put_changes(self, &comparison->before, &comparison->after);
    pt_put(self->output, "<td></td><td></td></tr>\n");
    for (size_t i = 0; i < comparison->files.count; i++)
        put_file_change(self, &comparison->files.items[order[i]]);
    pt_put(self->output, "</table></div></details>\n");
    return NULL;
}

static void put_reason(const writer *self, const char *lines, const char *reason) {
    pt_putf(self->output, "</th><td>%s</td><td><code>", lines);
    pt_put_markup_text(self->output, pt_string_of(reason));
    pt_put(self->output, "</code></td></tr>\n");
}

static void put_exclusions(const writer *self, pt_string amounts) {
    const pt_coverage *coverage = self->result->coverage;
    pt_putf(self->output,
            "<details id=\"excluded\" class=\"findings\"><summary>Excluded: "
            "%.*s</summary><div><table>\n"
            "<tr><th>File</th><th>Lines</th><th>Why</th></tr>\n",
            PT_STRING_ARGS(amounts));
    size_t count = 0;
    for (size_t i = 0; i < coverage->excluded_files.count; i++) {
        if (count++ >= EXCLUSION_LIMIT)
            continue;
        pt_put(self->output, "<tr><th scope=\"row\">");
        pt_put_markup_text(self->output,
                           pt_shown_path(self->result, coverage->excluded_files.items[i].path));
        put_reason(self, "all", coverage->excluded_files.items[i].reason);
    }
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        for (size_t j = 0; j < file->exclusion_count; j++) {
            const pt_exclusion *exclusion = &file->exclusions[j];
            if (!pt_exclusion_is_shown(file, exclusion) || count++ >= EXCLUSION_LIMIT)
                continue;
            pt_put(self->output, "<tr><th scope=\"row\">");
            put_link(self, file, exclusion->start.line, pt_shown_path(self->result, file->path));
            put_reason(
                self,
                pt_format_range((pt_line_range){exclusion->start.line, exclusion->end.line}).text,
                exclusion->reason);
        }
    }
    pt_put(self->output, "</table>");
    if (count > EXCLUSION_LIMIT)
        pt_putf(self->output, "<p><code>--format=exclusions</code> lists %zu more.</p>",
                count - EXCLUSION_LIMIT);
    pt_put(self->output, "</div></details>\n");
}

pt_error *pt_html_put_findings(pt_output *output, const pt_result *result,
                               const pt_html_folder *top, const char *root) {
    const pt_coverage *coverage = result->coverage;
    PT_SCOPED(pt_free_pointer) const pt_html_entry **entries =
        calloc(coverage->all_files.count + 1, sizeof(void *));
    PT_TRY_ALLOC(entries);
    for (size_t i = 0; i < top->count; i++)
        entries[top->entries[i].file->index] = &top->entries[i];
    const writer self = {output, result, top, root, entries};

    for (size_t i = 0; i < coverage->unbuilt_files.count; i++) {
        pt_put(output, "<p class=\"notice\"><code>");
        pt_put_markup_text(output, pt_shown_path(result, coverage->unbuilt_files.items[i].path));
        pt_putf(output, "</code>: %s</p>\n", coverage->unbuilt_files.items[i].reason);
    }
    if (result->comparison)
        PT_TRY(put_comparison(&self));
    PT_SCOPED(pt_output_free) pt_output amounts = {0};
    pt_totals sum = pt_html_folder_totals(top);
    if (pt_put_excluded_amounts(&amounts, result, &sum))
        put_exclusions(&self, pt_output_text(&amounts));
    return pt_output_finish(&amounts);
}

void pt_html_put_scope(pt_output *output, const pt_result *result, const pt_html_entry *entry) {
    if (entry && entry->is_outside_diff)
        pt_put(output, "<p class=\"notice\">The diff does not touch this file, so it is in no "
                       "total. These figures cover all of it.</p>\n");
    else if (result && result->only_changes)
        pt_put(output, "<p class=\"notice\">These figures cover only the changed lines.</p>\n");
}

static void put_line_links(pt_output *output, const char *kind, const char *lead,
                           const pt_line_ranges *ranges, pt_string id_prefix) {
    if (!ranges->count)
        return;
    pt_putf(output, "<p class=\"changes\" data-change=\"%s\">%s since the baseline:", kind, lead);
    for (size_t i = 0; i < ranges->count; i++)
        pt_putf(output, " <a href=\"#%.*s%u\">%s</a>", PT_STRING_ARGS(id_prefix),
                ranges->items[i].first, pt_format_range(ranges->items[i]).text);
    pt_put(output, "</p>\n");
}

void pt_html_put_changed_lines(pt_output *output, const pt_file_change *change,
                               pt_string id_prefix) {
    put_line_links(output, "lost", "Lines that lost coverage", &change->lost, id_prefix);
    put_line_links(output, "gained", "Lines that gained coverage", &change->gained, id_prefix);
}
