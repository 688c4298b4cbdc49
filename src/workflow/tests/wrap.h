/* Stands between a runner and a test, to give the test profiles of its own. */
#ifndef PT_WORKFLOW_TESTS_WRAP_H
#define PT_WORKFLOW_TESTS_WRAP_H

#include "os/foreground.h"
#include "workflow/run/folder.h"

/* Holds the run's pattern for profiles, which a runner may replace in LLVM_PROFILE_FILE. */
#define PT_PER_TEST_VARIABLE "PROFTALLY_PER_TEST"

/* A side file with the tests that are not to run. They are in order, and each ends with a NUL. */
#define PT_UNAFFECTED_FILE "unaffected"

/* Who has started the wrapper, which decides where the test's name comes from. */
typedef enum {
    PT_RUNNER_NONE,    /* the first word is the name */
    PT_RUNNER_CTEST,   /* likewise, and the runner has left out the unaffected tests */
    PT_RUNNER_MESON,   /* the first word is the build folder */
    PT_RUNNER_PROGRAM, /* the command may be a program of many tests, as under Cargo */
} pt_test_runner;

/* By pt_test_runner; ends with NULL. */
extern const char *const pt_test_runner_names[];

/* `words` ends with NULL. Outside a run that keeps tests apart, this process becomes the command.
 */
pt_error *pt_wrap_test(pt_test_runner runner, const char *const *words, pt_child_ending *ending);

#endif
