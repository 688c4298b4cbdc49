/* Applies the rules of a report to a text that no compiler has seen. */
#ifndef PT_TESTS_MARKED_TEXT_H
#define PT_TESTS_MARKED_TEXT_H

#include "coverage/select/rules.h"

typedef struct {
    pt_source_file file;
    pt_marks marks;
} marked_text;

pt_error *source_text_make(pt_source_text *copy, pt_string source);

/* `path` only gives the language. The settings may have no expressions. */
pt_error *marked_text_make(marked_text *text, const char *path, pt_string source,
                           const pt_rule_settings *settings);

void marked_text_free(marked_text *text);

#endif
