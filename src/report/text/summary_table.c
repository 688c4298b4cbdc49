#include "report/text/summary_table.h"

#include "base/path.h"
#include "base/text.h"
#include "coverage/totals.h"
#include "report/text/colors.h"

#include <inttypes.h>

enum { NAME_WIDTH = 25, MOST_GROUPS = 6 };

#define RATIO(field) offsetof(pt_totals, field)

/* Three columns: how many there are, how many were missed, and the share that is covered. */
typedef struct {
    const char *titles[3];
    int widths[3];
    size_t ratio;
    size_t color_ratio; /* what decides the colour; llvm-cov often takes that of the lines */
    bool colors_misses;
} column_group;

typedef struct {
    const column_group *groups[MOST_GROUPS];
    size_t group_count;
    size_t name_width;
    bool of_functions, colors;
} table_layout;

static table_layout layout_of(const column_group *groups, const bool *shown, size_t count,
                              const pt_listing_options *options) {
    table_layout layout = {.name_width = NAME_WIDTH, .colors = options->colors};
    for (size_t i = 0; i < count; i++)
        if (shown[i])
            layout.groups[layout.group_count++] = &groups[i];
    return layout;
}

static table_layout file_layout(const pt_listing_options *options) {
    // clang-format off
    static const column_group groups[] = {
        {{"Regions", "Missed Regions", "Cover"}, {12, 18, 10}, RATIO(regions), RATIO(regions), true},
        {{"Functions", "Missed Functions", "Executed"}, {12, 18, 10},
         RATIO(functions), RATIO(functions), false},
        {{"Instantiations", "Missed Insts.", "Executed"}, {16, 16, 10},
         RATIO(instantiations), RATIO(instantiations), false},
        {{"Lines", "Missed Lines", "Cover"}, {12, 18, 10}, RATIO(lines), RATIO(lines), true},
        {{"Branches", "Missed Branches", "Cover"}, {12, 18, 10}, RATIO(branches), RATIO(lines), true},
        {{"MC/DC Conditions", "Missed Conditions", "Cover"}, {20, 21, 10},
         RATIO(conditions), RATIO(lines), true},
    };
    // clang-format on
    const bool shown[] = {options->region_summary,        !options->hides_function_summary,
                          options->instantiation_summary, true,
                          options->branch_summary,        options->mcdc_summary};
    return layout_of(groups, shown, PT_COUNT_OF(groups), options);
}

static table_layout function_layout(const pt_listing_options *options) {
    static const column_group groups[] = {
        {{"Regions", "Miss", "Cover"}, {10, 8, 8}, RATIO(regions), RATIO(regions), true},
        {{"Lines", "Miss", "Cover"}, {10, 8, 8}, RATIO(lines), RATIO(lines), true},
        {{"Branches", "Miss", "Cover"}, {10, 8, 8}, RATIO(branches), RATIO(lines), true},
        {{"MC/DC Conditions", "Miss", "Cover"}, {20, 8, 8}, RATIO(conditions), RATIO(lines), true},
    };
    const bool shown[] = {true, true, options->branch_summary, options->mcdc_summary};
    table_layout layout = layout_of(groups, shown, PT_COUNT_OF(groups), options);
    layout.of_functions = true;
    return layout;
}

static pt_ratio ratio_at(const pt_totals *totals, size_t offset) {
    pt_ratio ratio;
    memcpy(&ratio, (const char *)totals + offset, sizeof ratio);
    return ratio;
}

static const char *color_of(const table_layout *layout, pt_ratio ratio) {
    if (!layout->colors)
        return NULL;
    return ratio.covered == ratio.count ? PT_GREEN : pt_percent(ratio) >= 80 ? PT_YELLOW : PT_RED;
}

static void put_name(pt_output *output, const table_layout *layout, pt_string name) {
    pt_put_string(output, name);
    pt_put_repeated(output, ' ', layout->name_width - PT_MIN(name.size, layout->name_width));
}

static void put_rule(pt_output *output, const table_layout *layout) {
    size_t width = layout->name_width;
    for (size_t i = 0; i < layout->group_count; i++)
        for (size_t column = 0; column < 3; column++)
            width += (size_t)layout->groups[i]->widths[column];
    pt_put_repeated(output, '-', width);
    pt_put_char(output, '\n');
}

static void put_header(pt_output *output, const table_layout *layout) {
    put_name(output, layout, pt_string_of(layout->of_functions ? "Name" : "Filename"));
    for (size_t i = 0; i < layout->group_count; i++)
        for (size_t column = 0; column < 3; column++)
            pt_putf(output, "%*s", layout->groups[i]->widths[column],
                    layout->groups[i]->titles[column]);
    pt_put_char(output, '\n');
    put_rule(output, layout);
}

static void put_row(pt_output *output, const table_layout *layout, pt_string name,
                    const pt_totals *totals) {
    put_name(output, layout, name);
    for (size_t i = 0; i < layout->group_count; i++) {
        const column_group *group = layout->groups[i];
        pt_ratio ratio = ratio_at(totals, group->ratio);
        const char *color = color_of(layout, ratio_at(totals, group->color_ratio));
        pt_putf(output, "%*" PRIu64, group->widths[0], ratio.count);
        pt_begin_color(output, group->colors_misses ? color : NULL);
        pt_putf(output, "%*" PRIu64, group->widths[1], ratio.count - ratio.covered);
        pt_end_color(output, group->colors_misses ? color : NULL);
        if (ratio.count == 0 && !layout->of_functions) {
            pt_putf(output, "%*s", group->widths[2], "-");
            continue;
        }
        color = layout->of_functions ? color_of(layout, ratio) : color;
        pt_begin_color(output, color);
        pt_putf(output, "%*.2f%%", group->widths[2] - 1, pt_percent(ratio));
        pt_end_color(output, color);
    }
    pt_put_char(output, '\n');
}

static void put_file_row(pt_output *output, const table_layout *layout, const pt_summary_row *row) {
    PT_SCOPED(pt_output_free) pt_output name = {0};
    pt_put_portable_path(&name, row->name);
    if (pt_ends_with(row->name, "/"))
        pt_put_char(&name, '/');
    put_row(output, layout, name.error_number ? row->name : (pt_string){name.data, name.size},
            &row->totals);
}

void pt_put_summary_table(pt_output *output, const pt_listing_options *options,
                          const pt_summary_row *rows, size_t count, const pt_summary_row *total,
                          size_t *name_width) {
    table_layout layout = file_layout(options);
    for (size_t i = 0; i < count; i++)
        *name_width = PT_MAX(*name_width, rows[i].name.size);
    layout.name_width = PT_MAX(layout.name_width, *name_width);
    put_header(output, &layout);
    for (size_t i = 0; i < count; i++)
        if (rows[i].totals.functions.count)
            put_file_row(output, &layout, &rows[i]);

    /* Under a function filter these are mostly files where nothing matched. */
    const char *heading = "\nFiles which contain no functions:\n";
    for (size_t i = 0; i < count; i++) {
        if (rows[i].totals.functions.count ||
            (options->only_functions && rows[i].totals.lines.count == 0))
            continue;
        pt_put(output, heading);
        heading = "";
        put_file_row(output, &layout, &rows[i]);
    }
    put_rule(output, &layout);
    put_file_row(output, &layout, total);
}

size_t pt_common_folder_size(pt_string a, pt_string b) {
    size_t size = 0;
    for (size_t i = 0; i < PT_MIN(a.size, b.size) && a.data[i] == b.data[i]; i++)
        size = a.data[i] == '/' ? i + 1 : size;
    return size;
}

pt_error *pt_file_summary_rows(const pt_coverage *coverage, pt_summary_row **rows, pt_totals *sum) {
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    PT_TRY(pt_coverage_totals(coverage, &per_file, sum));
    PT_TRY_ALLOC(*rows = calloc(coverage->files.count + 1, sizeof **rows));
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        (*rows)[i] = (pt_summary_row){{file->path, file->path_size}, per_file[i]};
    }
    return NULL;
}

pt_error *pt_put_file_summaries(pt_output *output, const pt_coverage *coverage,
                                const pt_listing_options *options) {
    pt_summary_row total = {.name = pt_string_of("TOTAL")};
    PT_SCOPED(pt_free_pointer) pt_summary_row *rows = NULL;
    PT_TRY(pt_file_summary_rows(coverage, &rows, &total.totals));
    size_t count = coverage->files.count, common = count > 1 ? SIZE_MAX : 0;
    for (size_t i = 1; i < count; i++)
        common = PT_MIN(common, pt_common_folder_size(rows[0].name, rows[i].name));
    for (size_t i = 0; i < count; i++)
        rows[i].name = (pt_string){rows[i].name.data + common, rows[i].name.size - common};
    pt_put_summary_table(output, options, rows, count, &total, &(size_t){0});
    return NULL;
}

/* The name column never narrows again from one file to the next. */
static pt_error *put_function_table(pt_output *output, const pt_source_file *file,
                                    const pt_listing_options *options, table_layout *layout) {
    PT_SCOPED(pt_output_free) pt_output names = {0};
    PT_SCOPED(pt_vector_release) PT_VECTOR(size_t) name_sizes = {0};
    for (size_t i = 0; i < file->function_count; i++) {
        size_t start = names.size;
        pt_put_function_name(&names, options, file->functions[i]);
        PT_TRY_ALLOC(PT_PUSH(&name_sizes, names.size - start));
        layout->name_width = PT_MAX(layout->name_width, names.size - start);
    }
    PT_TRY(pt_output_finish(&names));
    pt_putf(output, "File '%s':\n", file->path);
    put_header(output, layout);

    PT_SCOPED(pt_view_free) pt_view view = {0};
    pt_totals sum = {0};
    for (size_t i = 0, start = 0; i < name_sizes.count; start += name_sizes.items[i++]) {
        pt_totals totals;
        PT_TRY(pt_function_totals(&view, file->functions[i], &totals));
        pt_totals_add(&sum, &totals);
        put_row(output, layout,
                (pt_string){names.data ? names.data + start : "", name_sizes.items[i]}, &totals);
    }
    if (file->function_count) {
        put_rule(output, layout);
        put_row(output, layout, pt_string_of("TOTAL"), &sum);
    }
    return NULL;
}

pt_error *pt_put_function_summaries(pt_output *output, const pt_coverage *coverage,
                                    const pt_listing_options *options) {
    table_layout layout = function_layout(options);
    for (size_t i = 0; i < coverage->files.count; i++) {
        pt_put(output, i ? "\n" : "");
        PT_TRY(put_function_table(output, coverage->files.items[i], options, &layout));
    }
    return NULL;
}
