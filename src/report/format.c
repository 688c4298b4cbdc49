#include "report/format.h"

#include "base/escape.h"
#include "base/text.h"
#include "coverage/totals.h"

#include <stdio.h>

const char *pt_metric_name(pt_metric metric) {
    static const char *const names[PT_METRIC_COUNT] = {"Lines",   "Functions", "Instantiations",
                                                       "Regions", "Branches",  "MC/DC"};
    return names[metric];
}

const char *pt_metric_word(pt_metric metric) {
    static const char *const words[PT_METRIC_COUNT] = {"lines",   "functions", "instantiations",
                                                       "regions", "branches",  "mcdc"};
    return words[metric];
}

pt_ratio pt_metric_ratio(const pt_totals *totals, pt_metric metric) {
    const pt_ratio ratios[PT_METRIC_COUNT] = {totals->lines,          totals->functions,
                                              totals->instantiations, totals->regions,
                                              totals->branches,       totals->conditions};
    return ratios[metric];
}

pt_percent_text pt_format_percent(pt_ratio ratio) {
    pt_percent_text percent = {"-"};
    if (!ratio.count)
        return percent;
    unsigned tenths = (unsigned)(pt_percent(ratio) * 10 + 0.5);
    tenths = PT_MAX(tenths, ratio.covered ? 1U : 0U);
    tenths = PT_MIN(tenths, ratio.covered < ratio.count ? 999U : 1000U);
    snprintf(percent.text, sizeof percent.text, "%u.%u%%", tenths / 10, tenths % 10);
    return percent;
}

void pt_add_outcomes(pt_ratio *ratio, const pt_branch *branch) {
    ratio->count += (uint64_t)(!branch->true_folded + !branch->false_folded);
    ratio->covered += (uint64_t)((!branch->true_folded && branch->true_count) +
                                 (!branch->false_folded && branch->false_count));
}

/* The size of a leading "file.c:" or "file.c;". Objective-C's "-[A b:]" has colons too. */
static size_t file_prefix_size(pt_string name) {
    pt_string file, rest;
    pt_split(name, ':', &file, &rest);
    pt_split(file, ';', &file, &rest);
    size_t size = file.size + 1;
    if (size >= name.size || name.data[size] == ':') /* an lcov file may have "a::b" */
        return 0;
    return memchr(file.data, '[', file.size) ? 0 : size;
}

pt_string pt_short_name(const pt_listing_options *options, const pt_coverage_function *function,
                        pt_output *scratch) {
    scratch->size = 0;
    pt_put_function_name(scratch, options, function);
    pt_string name = {scratch->data, scratch->size};
    size_t prefix = file_prefix_size(function->name);
    if (prefix && prefix < name.size && memcmp(name.data, function->name.data, prefix) == 0)
        name = (pt_string){name.data + prefix, name.size - prefix};
    return name;
}

void pt_put_name_as_markup(pt_output *output, const pt_listing_options *options,
                           const pt_coverage_function *function, pt_output *scratch) {
    pt_put_markup_text(output, pt_short_name(options, function, scratch));
    if (scratch->error_number)
        output->error_number = scratch->error_number;
}
