/* Makes the line table of a file. */
#ifndef PT_COVERAGE_TABULATE_H
#define PT_COVERAGE_TABULATE_H

#include "base/map.h"
#include "base/output.h"
#include "coverage/totals.h"
#include "os/parallel.h"

/* One thread's state. Zero-initialise it, use it for any number of files, and free it once. */
typedef struct {
    PT_CACHE_LINE_GAP;
    pt_line_table table; /* this and the next two are the result */
    pt_totals totals;
    pt_view view;

    pt_merged_branches branches;
    pt_merged_conditions conditions;
    pt_map names;
    pt_arena arena;
} pt_tabulator;

/* The result lasts until the next call. With `only_lines`, the table's other lists stay empty. */
pt_error *pt_tabulate(pt_tabulator *self, const pt_coverage *coverage, const pt_source_file *file,
                      bool only_lines);

void pt_tabulator_free(pt_tabulator *self);

/* Writes one file. `index` is its place in `coverage->files`. */
typedef pt_error *pt_table_writer(void *context, size_t index, const pt_tabulator *result,
                                  pt_output *output);

/* Tabulates the files side by side, and appends what `write` makes of each, in order. */
pt_error *pt_write_tables(const pt_coverage *coverage, pt_table_writer *write, void *context,
                          pt_output *output, pt_totals *sum);

/*
 * The next range of missed lines, from row `*next` on. Lines that are not code do not interrupt a
 * range, but excluded ones do. False at the end.
 */
bool pt_next_missed_range(const pt_source_file *file, const pt_line_table *table, size_t *next,
                          pt_line_range *range);

/* Steps through a table's lines, each with the branch outcomes that lie on it. */
typedef struct {
    const pt_line_table *table;
    size_t line, outcome;
} pt_row_walk;

/* NULL at the end. Outcomes on a line that is not code go with the next one that is. */
const pt_line_row *pt_next_row(pt_row_walk *walk, pt_ratio *outcomes);

#endif
