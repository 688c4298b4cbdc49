/* The tables of `cov report`, in llvm-cov's layout. */
#ifndef PT_REPORT_TEXT_SUMMARY_TABLE_H
#define PT_REPORT_TEXT_SUMMARY_TABLE_H

#include "report/listing_options.h"

typedef struct {
    pt_string name; /* that of a folder ends with a slash */
    pt_totals totals;
} pt_summary_row;

/* The name column is at least `*name_width` wide, and never narrows from one table to the next. */
void pt_put_summary_table(pt_output *output, const pt_listing_options *options,
                          const pt_summary_row *rows, size_t count, const pt_summary_row *total,
                          size_t *name_width);

/* A row per file, named by its path. Free `*rows` with free. */
pt_error *pt_file_summary_rows(const pt_coverage *coverage, pt_summary_row **rows, pt_totals *sum);

/* A row per file, named without the folder that all have in common. */
pt_error *pt_put_file_summaries(pt_output *output, const pt_coverage *coverage,
                                const pt_listing_options *options);

/* A table per file, with a row per instantiation. */
pt_error *pt_put_function_summaries(pt_output *output, const pt_coverage *coverage,
                                    const pt_listing_options *options);

/* The length of the folders, with the last slash, that two paths both start with. */
size_t pt_common_folder_size(pt_string a, pt_string b);

#endif
