/* What `proftally test` does: it finds the names of the tests in a command, and runs them. */
#ifndef PT_WORKFLOW_TESTS_WRAP_H
#define PT_WORKFLOW_TESTS_WRAP_H

#include "os/foreground.h"
#include "workflow/run/folder.h"

/* Who has started the wrapper, which decides where the test's name comes from. */
typedef enum {
    PT_RUNNER_NONE,    /* the first word is the name */
    PT_RUNNER_MESON,   /* the first word is the build folder */
    PT_RUNNER_PROGRAM, /* the command may be a program of many tests, as under Cargo */
} pt_test_runner;

/* By pt_test_runner; ends with NULL. */
extern const char *const pt_test_runner_names[];

/*
 * `words` ends with NULL, and `launcher` goes before each start of the command. Outside a run that
 * keeps tests apart, this process becomes the command.
 */
pt_error *pt_wrap_test(pt_test_runner runner, const pt_words *launcher, const char *const *words,
                       pt_child_ending *ending);

#endif
