/* What stands in for regions in a file that is known only by its line table. */
#ifndef PT_COVERAGE_IMPORTED_H
#define PT_COVERAGE_IMPORTED_H

#include "coverage/line_table.h"
#include "coverage/view.h"

/* Replaces `segments` with one that spans each line. */
pt_error *pt_imported_segments(const pt_source_file *file, pt_segments *segments);

/* Adds all but the lines to `totals`. */
void pt_count_imported_rows(const pt_source_file *file, pt_totals *totals);

/* Appends the functions, outcomes and conditions that are not excluded. */
pt_error *pt_copy_imported_rows(const pt_source_file *file, pt_line_table *table);

/* Appends those outcomes as branches, two at a time. */
pt_error *pt_pair_imported_outcomes(const pt_source_file *file, pt_merged_branches *branches);

#endif
