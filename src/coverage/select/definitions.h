/* Whether a source has code that a compiler would instrument, for one that no binary holds. */
#ifndef PT_COVERAGE_SELECT_DEFINITIONS_H
#define PT_COVERAGE_SELECT_DEFINITIONS_H

#include "coverage/select/rules.h"

/*
 * Whether the file at `path` defines a function that `rules` leave in. It is an error if the file
 * cannot be read.
 */
pt_error *pt_defines_functions(const char *path, const pt_rules *rules, bool *defines);

/* The same for a text that the rules have marked, to its last line. */
bool pt_has_counted_function(const pt_marks *marks);

#endif
