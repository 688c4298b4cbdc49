/* Adds up line tables, and makes them part of a model. Private to import/. */
#ifndef PT_COVERAGE_IMPORT_TABLES_H
#define PT_COVERAGE_IMPORT_TABLES_H

#include "coverage/builder.h"
#include "coverage/line_table.h"

/* Puts the rows in order, and adds up those that stand for the same thing. */
void pt_settle_table(pt_line_table *table);

/*
 * Adds a settled table to that of `file`, which gets one if need be. If a function has moved, the
 * two are of different versions, and the model gets a warning that names `input`.
 */
pt_error *pt_add_table(pt_coverage_builder *builder, pt_source_file *file,
                       const pt_line_table *more, const char *input);

/* Gives the model a function for each row of its files' tables. Call it last before finishing. */
pt_error *pt_add_table_functions(pt_coverage_builder *builder);

#endif
