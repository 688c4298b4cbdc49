/* Finds the functions in a source's text, to tell which of them no binary holds. */
#ifndef PT_COVERAGE_SELECT_DEFINITIONS_H
#define PT_COVERAGE_SELECT_DEFINITIONS_H

#include "coverage/select/rules.h"

typedef struct {
    pt_line_range lines; /* of the body */
    /* A build may rightly lack it: it is under a condition, or may run only in the compiler. */
    bool is_optional;
} pt_definition;

typedef PT_VECTOR(pt_definition) pt_definitions;

/* Appends those that are not excluded, in order. The rules must have marked the whole text. */
pt_error *pt_list_definitions(const pt_marks *marks, pt_definitions *found);

/* The same for the file at `path`. It is an error if that cannot be read. */
pt_error *pt_read_definitions(const char *path, const pt_rules *rules, pt_definitions *found);

/* Whether there are any. */
pt_error *pt_defines_functions(const char *path, const pt_rules *rules, bool *defines);

#endif
