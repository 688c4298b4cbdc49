/* GCC and clang split one source into different branches, which do not add up. Private to import/.
 */
#ifndef PT_COVERAGE_IMPORT_COMPILERS_H
#define PT_COVERAGE_IMPORT_COMPILERS_H

#include "coverage/line_table.h"

/* Whether the outcomes of two settled tables of one source show that their compilers differ. */
bool pt_compilers_differ(const pt_line_table *a, const pt_line_table *b);

/*
 * Leaves `sum` with the outcomes of the side that covers the larger share. On a line where both
 * have equally many, it takes the side that covers more. Conditions all come from one side too.
 */
pt_error *pt_keep_better_branches(pt_line_table *sum, const pt_line_table *more);

#endif
