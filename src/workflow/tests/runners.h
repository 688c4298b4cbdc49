/* Changes a test command, so that its runner starts each test through a wrapper. */
#ifndef PT_WORKFLOW_TESTS_RUNNERS_H
#define PT_WORKFLOW_TESTS_RUNNERS_H

#include "coverage/tests/index.h"
#include "os/foreground.h"
#include "workflow/tests/mirror.h"
#include "workflow/tests/reducer.h"

typedef struct {
    pt_run_folder *folder;
    bool is_selective;       /* so it is no error if no test is left */
    pt_bytes cargo_settings; /* as JSON, or empty */

    pt_words unaffected, unaffected_keys; /* names, and the contents of PT_UNAFFECTED_FILE */
    pt_words command;                     /* ends with NULL */
    const char *ctest_folder;             /* the build's, if the runner is ctest */
    const char *ctest_script;             /* the folder that it is sent to */
    pt_mirror ctest_logs;                 /* where that can have no link to them */
    const char *meson_folder;             /* the build's, if the runner is Meson */
    int64_t start_time;                   /* by the clock of the file system */
    pt_reducer reducer;
    pt_error *failure; /* the reducer's, which waits for the command to end */
} pt_per_test_run;

/* Call it before the start. */
pt_error *pt_leave_test_out(pt_per_test_run *run, const pt_test *test, pt_arena *arena);

/*
 * Set the first three fields and zero the rest. `variables` has the run's, and gets more. A command
 * that is no known runner stays as it is.
 */
pt_error *pt_start_per_test(pt_per_test_run *run, const char *const *command, pt_words *variables);

/* Runs the changed command, and notes the runner's own verdicts. `variables` ends with NULL. */
pt_error *pt_run_per_test(pt_per_test_run *run, const char *const *variables,
                          pt_child_ending *ending);

void pt_per_test_run_free(pt_per_test_run *run);

#endif
