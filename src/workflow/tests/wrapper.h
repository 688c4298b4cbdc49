/* What the wrapper's ways of finding a test's name share. */
#ifndef PT_WORKFLOW_TESTS_WRAPPER_H
#define PT_WORKFLOW_TESTS_WRAPPER_H

#include "os/foreground.h"
#include "workflow/run/folder.h"

typedef struct {
    pt_run_files run;
    const char *pattern;
    pt_words unaffected; /* sorted */
    pt_arena arena;
} pt_wrapper;

bool pt_is_unaffected(const pt_wrapper *wrapper, const char *name);

/* The NAME=VALUE that sends profiles to files whose names have `infix`. NULL if out of memory. */
const char *pt_profile_variable(pt_wrapper *wrapper, const char *infix);

/* Runs one test, and records it. */
pt_error *pt_run_test(pt_wrapper *wrapper, const char *name, const char *const *command,
                      pt_child_ending *ending);

#endif
