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

pt_tally pt_metric_tally(const pt_totals *totals, pt_metric metric) {
    const pt_tally tallies[PT_METRIC_COUNT] = {totals->lines,          totals->functions,
                                               totals->instantiations, totals->regions,
                                               totals->branches,       totals->conditions};
    return tallies[metric];
}

pt_percent_text pt_format_percent(pt_tally tally) {
    pt_percent_text percent = {"-"};
    if (!tally.count)
        return percent;
    unsigned tenths = (unsigned)(pt_percent(tally) * 10 + 0.5);
    tenths = PT_MAX(tenths, tally.covered ? 1U : 0U);
    tenths = PT_MIN(tenths, tally.covered < tally.count ? 999U : 1000U);
    snprintf(percent.text, sizeof percent.text, "%u.%u%%", tenths / 10, tenths % 10);
    return percent;
}

void pt_add_outcomes(pt_tally *tally, const pt_branch *branch) {
    tally->count += (uint64_t)(!branch->true_folded + !branch->false_folded);
    tally->covered += (uint64_t)((!branch->true_folded && branch->true_count) +
                                 (!branch->false_folded && branch->false_count));
}

/* The size of a leading "file.c:" or "file.c;". Objective-C's "-[A b:]" has colons too. */
static size_t file_prefix_size(pt_string name) {
    for (size_t i = 0; i < name.size && name.data[i] != '['; i++)
        if (name.data[i] == ':' || name.data[i] == ';')
            return i + 1;
    return 0;
}

void pt_put_name_as_markup(pt_output *output, const pt_show_options *options,
                           const pt_mapped_function *function, pt_output *scratch) {
    scratch->size = 0;
    pt_put_function_name(scratch, options, function);
    if (scratch->error_number)
        output->error_number = scratch->error_number;
    pt_string name = {scratch->data, scratch->size};
    size_t prefix = file_prefix_size(function->name);
    if (prefix && prefix < name.size && memcmp(name.data, function->name.data, prefix) == 0)
        name = (pt_string){name.data + prefix, name.size - prefix};
    pt_put_markup_text(output, name);
}

pt_string pt_folder_of(pt_string path) {
    while (path.size && path.data[path.size - 1] != '/')
        path.size--;
    return path;
}

pt_string pt_common_folder(pt_string folder, pt_string path) {
    size_t size = 0;
    while (size < folder.size && size < path.size && folder.data[size] == path.data[size])
        size++;
    return pt_folder_of((pt_string){folder.data, size});
}

pt_string pt_relative_path(const char *path, const char *root) {
    pt_string relative = pt_string_of(path);
    pt_consume_prefix(&relative, root);
    return relative;
}
