/* Which code in a file counts, judged from its text. rules.c calls the steps that follow. */
#ifndef PT_COVERAGE_SELECT_RULES_H
#define PT_COVERAGE_SELECT_RULES_H

#include "base/messenger.h"
#include "base/pattern.h"
#include "coverage/marks.h"

/* As the user gives them. Zero is the default for everything. */
typedef struct {
    pt_words macros;           /* globs */
    pt_words lines, functions; /* regular expressions */
    bool include_assertions;   /* their failing side can be a miss */
    bool include_tests;
} pt_rule_settings;

typedef struct {
    const pt_rule_settings *settings;
    const pt_messenger *messenger;
    /* Appends a function's name as people write it. */
    void (*put_name)(void *unused, const pt_coverage_function *function, pt_output *output);
    pt_patterns lines, functions;
} pt_rules;

/* Compiles the expressions, once the first three fields are set. Free it after a failure too. */
pt_error *pt_rules_prepare(pt_rules *rules);
void pt_rules_free(pt_rules *rules);

/* Marks a file whose text is in `marks->source`. Thread-safe. */
pt_error *pt_apply_text_rules(const pt_rules *rules, pt_marks *marks);

/* Only the part of that which the user's options ask for. */
pt_error *pt_apply_users_rules(const pt_rules *rules, pt_marks *marks);

/* Marks what needs no text. Thread-safe. */
pt_error *pt_apply_name_rules(const pt_rules *rules, pt_marks *marks);

#endif
