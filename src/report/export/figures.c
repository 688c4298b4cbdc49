/* Formats that hold totals and no lines. */
#include "base/escape.h"
#include "coverage/totals.h"
#include "report/export/services.h"

#include <inttypes.h>

/* Rounded down, so that 100 means all. */
static void put_metrics(pt_output *output, const pt_totals *totals) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        pt_ratio ratio = pt_metric_ratio(totals, metric);
        pt_putf(output, "%s\"%s\":{\"count\":%" PRIu64 ",\"covered\":%" PRIu64 ",\"percent\":",
                metric ? "," : "", pt_metric_word(metric), ratio.count, ratio.covered);
        uint64_t hundredths = ratio.count ? ratio.covered * 10000 / ratio.count : 0;
        if (ratio.count)
            pt_putf(output, "%" PRIu64 ".%02" PRIu64 "}", hundredths / 100, hundredths % 100);
        else
            pt_put(output, "null}");
    }
}

static void put_path(pt_output *output, const pt_result *result, const char *lead,
                     const char *path) {
    pt_put(output, lead);
    if (path)
        pt_put_json_string(output, pt_shown_path(result, path));
    else
        pt_put(output, "null");
}

static void put_line_ranges(pt_output *output, const char *key, const pt_line_ranges *ranges) {
    pt_putf(output, ",\"%s\":[", key);
    for (size_t i = 0; i < ranges->count; i++)
        pt_putf(output, "%s[%u,%u]", i ? "," : "", ranges->items[i].first, ranges->items[i].last);
    pt_put_char(output, ']');
}

static void put_sides(pt_output *output, const pt_totals *before, const pt_totals *after) {
    pt_put(output, ",\"before\":{");
    put_metrics(output, before);
    pt_put(output, "},\"after\":{");
    put_metrics(output, after);
    pt_put_char(output, '}');
}

static void put_comparison(pt_output *output, const pt_result *result) {
    const pt_comparison *comparison = result->comparison;
    pt_putf(output, ",\n\"baseline\":{\"lines_lost\":%" PRIu64 ",\"lines_gained\":%" PRIu64,
            comparison->lost_count, comparison->gained_count);
    put_sides(output, &comparison->before, &comparison->after);
    pt_put(output, ",\"files\":[");
    for (size_t i = 0; i < comparison->files.count; i++) {
        const pt_file_change *change = &comparison->files.items[i];
        put_path(output, result, i ? ",\n{\"path\":" : "\n{\"path\":",
                 change->file || change->is_unmeasured ? change->path : NULL);
        put_path(output, result, ",\"old_path\":", change->old_path);
        pt_put(output, change->is_unmeasured ? ",\"not_measured\":true" : "");
        put_sides(output, &change->before, &change->after);
        put_line_ranges(output, "lost", &change->lost);
        put_line_ranges(output, "gained", &change->gained);
        pt_put_char(output, '}');
    }
    pt_put(output, "]}");
}

pt_error *pt_export_totals(const pt_result *result, const pt_listing_options *options,
                           pt_output *output, pt_totals *sum) {
    (void)options;
    const pt_coverage *coverage = result->coverage;
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    PT_TRY(pt_coverage_totals(coverage, &per_file, sum));
    pt_putf(output, "{\"version\":1,\"only_changes\":%s,\n",
            result->only_changes ? "true" : "false");
    put_metrics(output, sum);
    pt_putf(output,
            ",\n\"excluded\":{\"files\":%zu,\"functions\":%" PRIu64 ",\"lines\":%" PRIu64
            ",\"branches\":%" PRIu64 "},\n\"not_built\":[",
            coverage->excluded_files.count, sum->excluded.functions, sum->excluded.lines,
            sum->excluded.outcomes);
    for (size_t i = 0; i < coverage->unbuilt_files.count; i++)
        put_path(output, result, i ? "," : "", coverage->unbuilt_files.items[i].path);
    pt_put(output, "],\n\"files\":[");
    for (size_t i = 0, listed = 0; i < coverage->files.count; i++) {
        if (!per_file[i].lines.count && !per_file[i].functions.count)
            continue;
        put_path(output, result,
                 listed++ ? ",\n{\"path\":" : "\n{\"path\":", coverage->files.items[i]->path);
        pt_put_char(output, ',');
        put_metrics(output, &per_file[i]);
        pt_put_char(output, '}');
    }
    pt_put_char(output, ']');
    if (result->comparison)
        put_comparison(output, result);
    pt_put(output, "}\n");
    return NULL;
}

pt_error *pt_export_badge(const pt_result *result, const pt_listing_options *options,
                          pt_output *output, pt_totals *sum) {
    enum { CHARACTER_WIDTH = 7, MARGIN = 12, VALUE_WIDTH = 56 };
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    PT_TRY(pt_coverage_totals(result->coverage, &per_file, sum));
    const char *label = result->only_changes ? "changed lines" : "coverage";
    pt_percent_text value = pt_format_percent(sum->lines);
    double percent = pt_percent(sum->lines);
    const char *colour = !sum->lines.count                    ? "#5f6976"
                         : percent >= options->high_watermark ? "#14784a"
                         : percent >= options->low_watermark  ? "#8f5d00"
                                                              : "#bd2435";
    int left = (int)strlen(label) * CHARACTER_WIDTH + MARGIN, width = left + VALUE_WIDTH;
    pt_putf(output,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"20\" role=\"img\">\n"
            "<title>%s: %s</title>\n"
            "<rect width=\"%d\" height=\"20\" rx=\"3\" fill=\"%s\"/>\n"
            "<path d=\"M3 0H%dV20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3\" fill=\"#3c4450\"/>\n"
            "<g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\" "
            "text-anchor=\"middle\">\n"
            "<text x=\"%d\" y=\"14\">%s</text><text x=\"%d\" y=\"14\">%s</text></g>\n</svg>\n",
            width, label, value.text, width, colour, left, left / 2, label, left + VALUE_WIDTH / 2,
            value.text);
    return NULL;
}
