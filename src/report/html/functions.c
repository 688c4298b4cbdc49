/* The list of a file's functions, and their rows in the index that searches the project. */
#include "report/html/listing.h"

#include "base/escape.h"
#include "report/format.h"

#include <inttypes.h>

pt_string pt_html_name_of(pt_html_writer *writer, const pt_coverage_function *function) {
    pt_string name = pt_short_name(writer->options, function, &writer->name);
    if (writer->name.error_number)
        writer->output->error_number = writer->name.error_number;
    return name;
}

static pt_string put_name(pt_html_writer *writer, const pt_coverage_function *function) {
    pt_string name = pt_html_name_of(writer, function);
    pt_put(writer->output, "<var>"); /* a script shortens it */
    pt_put_markup_text(writer->output, name);
    pt_put(writer->output, "</var>");
    return name;
}

void pt_html_put_name(pt_html_writer *writer, const pt_coverage_function *function) {
    put_name(writer, function);
}

size_t pt_html_count_that_ran(const pt_function_group *group) {
    size_t ran = 0;
    for (size_t i = 0; i < group->count; i++)
        ran += group->functions[i]->count > 0;
    return ran;
}

/* [name, line, count, instantiations that ran, all]. A count may not fit JavaScript's numbers. */
static void put_search_row(pt_output *rows, pt_string name, const pt_function_group *group,
                           uint64_t count) {
    pt_put_char(rows, '[');
    pt_put_json_string(rows, name);
    pt_put_char(rows, ',');
    pt_put_u64(rows, group->functions[0]->start.line);
    pt_put(rows, ",\"");
    pt_put_u64(rows, count);
    pt_put_char(rows, '"');
    if (group->count > 1)
        pt_putf(rows, ",%zu,%zu", pt_html_count_that_ran(group), group->count);
    pt_put(rows, "],\n");
}

static void put_function(pt_html_writer *writer, size_t index) {
    pt_output *output = writer->output;
    const pt_function_group *group = &writer->groups.items[index];
    const pt_coverage_function *busiest = group->functions[0];
    uint64_t count = 0;
    const pt_function_group *all = &writer->file->groups[index];
    for (size_t i = 0; i < all->count; i++) {
        count = pt_saturating_add(count, all->functions[i]->count);
        busiest = all->functions[i]->count > busiest->count ? all->functions[i] : busiest;
    }
    size_t ran = pt_html_count_that_ran(group);
    pt_put(output, !ran                 ? "<li class=\"miss\"><b>"
                   : ran < group->count ? "<li class=\"part\"><b>"
                                        : "<li class=\"hit\"><b>");
    pt_html_put_count(output, writer->options, count);
    pt_put(output, "</b><a href=\"#");
    pt_put_string(output, writer->id_prefix);
    pt_put_u64(output, busiest->start.line);
    pt_put(output, "\">");
    pt_string name = put_name(writer, busiest);
    pt_put(output, "</a>");
    if (group->count > 1 && pt_html_has_instantiations(writer->options) &&
        !writer->options->only_functions)
        pt_putf(output, "<details data-group=\"%zu\"><summary>%zu of %zu ran</summary></details>",
                index, ran, group->count);
    else if (group->count > 1)
        pt_putf(output, " <small>%zu of %zu ran</small>", ran, group->count);
    pt_put(output, "</li>\n");
    if (writer->search_rows)
        put_search_row(writer->search_rows, name, group,
                       writer->options->binary_counts ? count > 0 : count);
}

void pt_html_put_function_list(pt_html_writer *writer, const pt_totals *totals) {
    const pt_source_file *file = writer->file;
    if (!totals->functions.count)
        return;
    pt_putf(writer->output,
            "<details class=\"functions\"><summary>%" PRIu64 " of %" PRIu64
            " functions ran</summary><ol>\n",
            totals->functions.covered, totals->functions.count);
    for (size_t i = 0; i < file->group_count; i++) {
        if (i + PT_LOOK_AHEAD < file->group_count)
            pt_html_prefetch_name(file->groups[i + PT_LOOK_AHEAD].functions[0]);
        if (pt_group_standing(&file->groups[i]) == PT_COUNTS)
            put_function(writer, i);
    }
    pt_put(writer->output, "</ol></details>\n");
}
