#include "report/html/summary.h"

#include "base/escape.h"
#include "coverage/totals.h"
#include "report/format.h"
#include "report/html/page.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    pt_output *output;
    const pt_listing_options *options;
    const pt_html_folder *top;
    pt_totals sum;
    const char *root;
} tree;

static pt_string after(pt_string text, size_t size) {
    return (pt_string){text.data + size, text.size - size};
}

static bool has_slash(pt_string text) { return pt_folder_of(text).size > 0; }

int pt_html_compare_entries(const void *a, const void *b) {
    pt_string first = ((const pt_html_entry *)a)->path;
    pt_string second = ((const pt_html_entry *)b)->path;
    size_t shared = pt_common_folder(first, second).size;
    int order = PT_COMPARE(has_slash(after(second, shared)), has_slash(after(first, shared)));
    return order ? order : pt_string_compare(first, second);
}

pt_html_folder pt_html_folder_of(const pt_html_entry *entries, size_t count) {
    pt_string path =
        count ? pt_common_folder(entries[0].path, entries[count - 1].path) : pt_string_of("");
    return (pt_html_folder){entries, count, path};
}

bool pt_html_subfolder(const pt_html_folder *folder, size_t first, pt_html_folder *subfolder) {
    const pt_html_entry *entries = folder->entries + first;
    if (!has_slash(after(entries->path, folder->path.size)))
        return false;
    size_t count = 1;
    while (first + count < folder->count &&
           pt_common_folder(entries->path, entries[count].path).size > folder->path.size)
        count++;
    *subfolder = pt_html_folder_of(entries, count);
    return true;
}

pt_totals pt_html_folder_totals(const pt_html_folder *folder) {
    pt_totals sum = {0};
    for (size_t i = 0; i < folder->count; i++)
        if (!folder->entries[i].is_outside_diff)
            pt_totals_add(&sum, &folder->entries[i].totals);
    return sum;
}

void pt_html_put_folder_page(pt_output *output, pt_string folder_path) {
    PT_SCOPED(pt_output_free) pt_output source = {0};
    pt_putf(&source, "%.*sindex%c", PT_STRING_ARGS(folder_path), '\0');
    if (source.error_number)
        output->error_number = ENOMEM;
    else
        pt_put_page_path(output, source.data, ".html");
}

void pt_html_put_folder_url(pt_output *output, const char *root, pt_string folder_path) {
    PT_SCOPED(pt_output_free) pt_output page = {0};
    pt_html_put_folder_page(&page, folder_path);
    pt_put(output, root);
    if (page.error_number)
        output->error_number = ENOMEM;
    else
        pt_html_put_url_path(output, pt_string_of(page.data));
}

static bool is_shown(const pt_listing_options *options, const pt_totals *totals, pt_metric metric) {
    const bool wanted[PT_METRIC_COUNT] = {
        [PT_METRIC_LINES] = true,
        [PT_METRIC_FUNCTIONS] = !options->hides_function_summary,
        [PT_METRIC_INSTANTIATIONS] = options->instantiation_summary,
        [PT_METRIC_REGIONS] = options->region_summary,
        [PT_METRIC_BRANCHES] = options->branch_summary && totals->branches.count,
        [PT_METRIC_MCDC] = (options->mcdc_summary || options->mcdc) && totals->conditions.count,
    };
    return wanted[metric];
}

static const char *level_of(const pt_listing_options *options, pt_ratio ratio) {
    if (!ratio.count)
        return "muted";
    double percent = pt_percent(ratio);
    return percent >= options->high_watermark  ? "good"
           : percent >= options->low_watermark ? "fair"
                                               : "bad";
}

static void put_meter(pt_output *output, pt_ratio ratio) {
    pt_percent_text percent = pt_format_percent(ratio);
    if (!ratio.count) {
        pt_put(output, "<b>&ndash;</b>");
        return;
    }
    pt_putf(output,
            "<small>%" PRIu64 "/%" PRIu64 "</small><b>%s</b>"
            "<span class=\"bar\" style=\"--fill:%s\"></span>",
            ratio.covered, ratio.count, percent.text, percent.text);
}

void pt_html_put_cards(pt_output *output, const pt_listing_options *options,
                       const pt_totals *totals) {
    pt_put(output, "<div class=\"cards\">\n");
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        if (!is_shown(options, totals, metric))
            continue;
        pt_ratio ratio = pt_metric_ratio(totals, metric);
        pt_putf(output, "<div class=\"card %s\">%s", level_of(options, ratio),
                pt_metric_name(metric));
        put_meter(output, ratio);
        pt_put(output, "</div>\n");
    }
    pt_put(output, "</div>\n");
}

static void begin_row(const tree *self, const char *kind, const pt_totals *totals, unsigned depth) {
    bool complete = true;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        pt_ratio ratio = pt_metric_ratio(totals, metric);
        complete &= ratio.covered == ratio.count || !is_shown(self->options, &self->sum, metric);
    }
    pt_putf(self->output, "<tr class=\"%s%s\"><th scope=\"row\" style=\"--depth:%u\">", kind,
            complete ? " complete" : "", depth);
}

static void end_row(const tree *self, const pt_totals *totals) {
    pt_putf(self->output, "</th><td class=\"number\">%" PRIu64 "</td>",
            totals->lines.count - totals->lines.covered);
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        if (!is_shown(self->options, &self->sum, metric))
            continue;
        pt_ratio ratio = pt_metric_ratio(totals, metric);
        pt_putf(self->output, "<td class=\"%s\">", level_of(self->options, ratio));
        put_meter(self->output, ratio);
        pt_put(self->output, "</td>");
    }
    pt_put(self->output, "</tr>\n");
}

static void put_file_row(const tree *self, const pt_html_entry *entry, pt_string name,
                         unsigned depth) {
    pt_totals totals = pt_html_folder_totals(&(pt_html_folder){entry, .count = 1});
    begin_row(self, "leaf", &totals, depth);
    pt_put(self->output, "<a href=\"");
    if (self->root) {
        pt_put(self->output, self->root);
        pt_html_put_url_path(self->output, pt_string_of(entry->page));
    } else {
        pt_putf(self->output, "#F%td", entry - self->top->entries);
    }
    pt_put(self->output, "\">");
    pt_put_markup_text(self->output, name);
    pt_put(self->output, "</a>");
    end_row(self, &totals);
}

static void put_folder_row(const tree *self, const pt_html_folder *folder, pt_string name,
                           unsigned depth) {
    pt_totals totals = pt_html_folder_totals(folder);
    begin_row(self, "folder", &totals, depth);
    pt_put(self->output, "<button>");
    pt_put_markup_text(self->output, name);
    pt_put(self->output, "</button>");
    if (self->root && self->options->directory_coverage) {
        pt_put(self->output, "<a title=\"This folder alone\" href=\"");
        pt_html_put_folder_url(self->output, self->root, folder->path);
        pt_put(self->output, "\"></a>");
    }
    end_row(self, &totals);
}

static void put_rows(const tree *self, const pt_html_folder *folder, unsigned depth) {
    for (size_t i = 0; i < folder->count;) {
        pt_html_folder inner;
        if (pt_html_subfolder(folder, i, &inner)) {
            put_folder_row(self, &inner, after(inner.path, folder->path.size), depth);
            put_rows(self, &inner, depth + 1);
            i += inner.count;
        } else {
            const pt_html_entry *entry = &folder->entries[i++];
            put_file_row(self, entry, after(entry->path, folder->path.size), depth);
        }
    }
}

void pt_html_put_tree(pt_output *output, const pt_listing_options *options,
                      const pt_html_folder *folder, const char *root) {
    tree self = {output, options, folder, pt_html_folder_totals(folder), root};
    pt_html_put_cards(output, options, &self.sum);
    pt_put(output,
           "<div class=\"tools\"><input id=\"filter\" class=\"control\" type=\"search\" "
           "placeholder=\"Find a file or function (/)\" aria-label=\"Find a file or function\">"
           "<label><input id=\"only-misses\" type=\"checkbox\"> Only with misses</label>"
           "<button id=\"fold\" class=\"control\">Fold or unfold all</button>"
           "<button id=\"show-treemap\" class=\"control\" aria-pressed=\"false\">Treemap</button>"
           "</div>\n<div id=\"treemap\" hidden></div>\n"
           "<table id=\"tree\">\n<thead><tr>"
           "<th aria-sort=\"ascending\"><button>File</button></th>"
           "<th class=\"number\"><button>Missed lines</button></th>");
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        if (is_shown(options, &self.sum, metric))
            pt_putf(output, "<th><button>%s</button></th>", pt_metric_name(metric));
    pt_put(output, "</tr></thead>\n<tbody>\n");
    put_rows(&self, folder, 0);
    pt_put(output, "</tbody>\n</table>\n<p id=\"no-match\" class=\"muted\" hidden>No files.</p>\n"
                   "<div id=\"found\" class=\"functions\" hidden><h2></h2><ol></ol></div>\n");
}
