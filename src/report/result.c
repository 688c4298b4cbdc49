#include "report/result.h"

#include "base/sort.h"
#include "coverage/totals.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

bool pt_put_excluded_amounts(pt_output *output, const pt_result *result, const pt_totals *sum) {
    static const char *const nouns[] = {"file", "function", "line", "branch outcome"};
    const uint64_t amounts[] = {result->coverage->excluded_files.count, sum->excluded.functions,
                                sum->excluded.lines, sum->excluded.outcomes};
    size_t count = 0;
    for (size_t i = 0; i < PT_COUNT_OF(amounts); i++)
        count += amounts[i] != 0;
    for (size_t i = 0, left = count; i < PT_COUNT_OF(amounts); i++)
        if (amounts[i] && left--)
            pt_putf(output, "%" PRIu64 " %s%s%s", amounts[i], nouns[i], pt_plural(amounts[i]),
                    left > 1 ? ", "
                    : left   ? " and "
                             : "");
    return count > 0;
}

bool pt_exclusion_is_shown(const pt_source_file *file, const pt_exclusion *exclusion) {
    for (uint32_t line = exclusion->start.line;
         line <= PT_MIN(exclusion->end.line, file->last_line); line++)
        if (!pt_line_is_excluded(file, line, PT_LINE_UNCHANGED))
            return true;
    return false;
}

pt_range_text pt_format_range(pt_line_range range) {
    pt_range_text formatted;
    if (range.first == range.last)
        snprintf(formatted.text, sizeof formatted.text, "%" PRIu32, range.first);
    else
        snprintf(formatted.text, sizeof formatted.text, "%" PRIu32 "-%" PRIu32, range.first,
                 range.last);
    return formatted;
}

void pt_put_ranges(pt_output *output, const pt_line_ranges *ranges, size_t limit) {
    for (size_t i = 0; i < PT_MIN(ranges->count, limit); i++)
        pt_putf(output, "%s%s", i ? ", " : "", pt_format_range(ranges->items[i]).text);
    if (ranges->count > limit)
        pt_putf(output, " and %zu more", ranges->count - limit);
}

pt_change_text pt_format_change(pt_ratio before, pt_ratio after) {
    const double smallest = 0.01, rounding_error = 1e-12;
    pt_change_text change = {""};
    double points = pt_percent(after) - pt_percent(before);
    if (before.count && after.count && fabs(points) < rounding_error)
        change.text[0] = '0';
    else if (before.count && after.count)
        snprintf(change.text, sizeof change.text, "%+.2f",
                 copysign(fmax(fabs(points), smallest), points));
    return change;
}

bool pt_is_compared(const pt_comparison *comparison, pt_metric metric) {
    return metric == PT_METRIC_LINES || (metric != PT_METRIC_INSTANTIATIONS &&
                                         pt_metric_ratio(&comparison->before, metric).count &&
                                         pt_metric_ratio(&comparison->after, metric).count);
}

const char *pt_file_fate(const pt_file_change *change) {
    if (change->is_unmeasured)
        return "not measured";
    if (!change->file || !change->old_path)
        return change->file ? "new" : "gone";
    return strcmp(change->path, change->old_path) ? "renamed" : "";
}

void pt_put_line_changes(pt_output *output, const pt_comparison *comparison) {
    pt_putf(output, "%" PRIu64 " line%s lost coverage, and %" PRIu64 " gained it",
            comparison->lost_count, pt_plural(comparison->lost_count), comparison->gained_count);
}

pt_error *pt_order_changes(const pt_comparison *comparison, size_t **order) {
    size_t count = comparison->files.count;
    PT_SCOPED(pt_free_pointer) pt_keyed *keys = calloc(count + 1, sizeof *keys);
    PT_TRY_ALLOC(keys && (*order = calloc(count + 1, sizeof **order)));
    for (size_t i = 0; i < count; i++) {
        const pt_file_change *change = &comparison->files.items[i];
        uint64_t lost = 0;
        for (size_t j = 0; j < change->lost.count; j++)
            lost += change->lost.items[j].last - change->lost.items[j].first + 1;
        pt_ratio before = change->before.lines, after = change->after.lines;
        bool has_more_misses = after.count - after.covered > before.count - before.covered;
        keys[i] = (pt_keyed){~(2 * lost + has_more_misses), i};
    }
    PT_TRY_ALLOC(pt_sort_keyed(keys, count));
    for (size_t i = 0; i < count; i++)
        (*order)[i] = (size_t)keys[i].value;
    return NULL;
}
