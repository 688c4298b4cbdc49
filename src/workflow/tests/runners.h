/* Changes a test command, so that its runner starts each test through `proftally test`. */
#ifndef PT_WORKFLOW_TESTS_RUNNERS_H
#define PT_WORKFLOW_TESTS_RUNNERS_H

#include "os/foreground.h"
#include "workflow/run/folder.h"

typedef struct {
    pt_run_folder *folder;
    pt_words unaffected; /* the caller's: tests to leave out, in order */
    bool is_selective;   /* so it is no error if no test is left */

    pt_words command;         /* ends with NULL */
    const char *ctest_folder; /* the build's, if the runner is ctest */
    const char *ctest_script; /* the folder that it is sent to */
} pt_per_test_run;

/*
 * Set the first three fields and zero the rest. `variables` has the run's, and gets more. A command
 * that is no known runner stays as it is.
 */
pt_error *pt_start_per_test(pt_per_test_run *run, const char *const *command, pt_words *variables);

/* Notes the runner's own verdicts. */
pt_error *pt_end_per_test(pt_per_test_run *run, const pt_child_ending *ending);

void pt_per_test_run_free(pt_per_test_run *run);

#endif
