/* The lines and functions that ran most. */
#include "base/escape.h"
#include "coverage/tabulate.h"
#include "report/text/overview.h"

#include <inttypes.h>

typedef struct {
    uint64_t count;
    uint32_t file, line;
    const pt_coverage_function *function; /* NULL for a line */
} hot_spot;

typedef PT_VECTOR(hot_spot) hot_spots;

static int compare_spots(const void *left, const void *right) {
    const hot_spot *a = left, *b = right;
    if (a->count != b->count)
        return PT_COMPARE(b->count, a->count);
    return a->file != b->file ? PT_COMPARE(a->file, b->file) : PT_COMPARE(a->line, b->line);
}

/* The files are tabulated side by side, and pass on what ran as bytes. */
static pt_error *put_spots(void *context, size_t index, const pt_tabulator *file,
                           pt_output *output) {
    (void)context;
    const pt_line_table *table = &file->table;
    for (const pt_line_row *row = table->lines.items; row < table->lines.items + table->lines.count;
         row++)
        if (row->count)
            pt_put_bytes(output, &(hot_spot){row->count, (uint32_t)index, row->line, NULL},
                         sizeof(hot_spot));
    for (size_t i = 0; i < table->functions.count; i++) {
        const pt_function_row *row = &table->functions.items[i];
        if (row->count)
            pt_put_bytes(output,
                         &(hot_spot){row->count, (uint32_t)index, row->first_line, row->function},
                         sizeof(hot_spot));
    }
    return NULL;
}

/* Nothing if the source cannot be read, or has changed. */
static pt_error *put_line_text(pt_output *output, pt_source_file *file, uint32_t line) {
    enum { LONGEST = 100 };
    const pt_source_text *source = NULL;
    pt_error *error = file->has_changed ? NULL : pt_source_cached(file, &source);
    if (error && error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error_free(error);
    pt_string text = source && line <= source->line_count ? pt_trim(pt_source_line(source, line))
                                                          : (pt_string){0};
    pt_put(output, text.size ? "  " : "");
    pt_put_printable(output, (pt_string){text.data, PT_MIN(text.size, (size_t)LONGEST)});
    return NULL;
}

static pt_error *put_list(pt_output *output, const pt_result *result,
                          const pt_listing_options *options, const hot_spots *spots,
                          bool of_functions, size_t limit) {
    PT_SCOPED(pt_output_free) pt_output name = {0};
    pt_putf(output, "%14s  %s\n", of_functions ? "Calls" : "Runs",
            of_functions ? "Function" : "Line");
    for (const hot_spot *spot = spots->items; limit && spot < spots->items + spots->count; spot++) {
        if (of_functions != (spot->function != NULL))
            continue;
        limit--;
        pt_source_file *file = result->coverage->files.items[spot->file];
        pt_putf(output, "%14" PRIu64 "  ", spot->count);
        pt_put_printable(output, pt_shown_path(result, file->path));
        pt_putf(output, ":%u%s", spot->line, of_functions ? "  " : "");
        if (of_functions)
            pt_put_printable(output, pt_short_name(options, spot->function, &name));
        else
            PT_TRY(put_line_text(output, file, spot->line));
        pt_put_char(output, '\n');
    }
    return pt_output_finish(&name);
}

pt_error *pt_put_hot_spots(pt_output *output, const pt_result *result,
                           const pt_listing_options *options, size_t count, pt_totals *sum) {
    PT_SCOPED(pt_output_free) pt_output found = {0};
    PT_TRY(pt_write_tables(result->coverage, put_spots, NULL, &found, sum));
    PT_TRY(pt_output_finish(&found));
    void *bytes = found.data;
    hot_spots spots = {bytes, found.size / sizeof(hot_spot), 0};
    PT_SORT(&spots, compare_spots);
    PT_TRY(put_list(output, result, options, &spots, false, count));
    pt_put_char(output, '\n');
    return put_list(output, result, options, &spots, true, count);
}
