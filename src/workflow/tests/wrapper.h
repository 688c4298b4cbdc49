/* Stands between a runner and one test, to give the test profiles of its own. */
#ifndef PT_WORKFLOW_TESTS_WRAPPER_H
#define PT_WORKFLOW_TESTS_WRAPPER_H

#include "os/foreground.h"
#include "workflow/run/folder.h"

/* Holds the run's pattern for profiles, which a runner may replace in LLVM_PROFILE_FILE. */
#define PT_PER_TEST_VARIABLE "PROFTALLY_PER_TEST"

/*
 * A side file with the tests that are not to run. It has each name, and the name with a line end
 * and each of its origins, or an empty one. They are in order, and each ends with a NUL.
 */
#define PT_UNAFFECTED_FILE "unaffected"

typedef struct {
    pt_run_files run; /* zero outside a run that keeps tests apart */
    const char *pattern;
    pt_words unaffected; /* sorted */
    pt_words launcher;   /* what starts a program of tests, such as an emulator */
    uint64_t last_id;    /* of the test that has run */
    pt_arena arena;
} pt_wrapper;

/* For a zeroed `wrapper`. Free it after a failure too. */
pt_error *pt_start_wrapper(pt_wrapper *wrapper);
void pt_wrapper_free(pt_wrapper *wrapper);

bool pt_is_among_sorted(const pt_words *names, const char *name);

/* A known name from another origin is a new test. `origin` may be empty. */
bool pt_is_unaffected(pt_wrapper *wrapper, const char *name, const char *origin);

/* The NAME=VALUE that sends profiles to files whose names have `infix`. NULL if out of memory. */
const char *pt_profile_variable(pt_wrapper *wrapper, const char *infix);

/* Appends the launcher, the command and its NULL. */
pt_error *pt_add_launched(const pt_wrapper *wrapper, const char *const *command, pt_words *words);

/* The program's file name, or for one of Cargo's its crate's root. NULL if out of memory. */
const char *pt_origin_of_program(const char *path, pt_arena *arena);

/* Runs one test, and records it. `origin` is as in pt_test, and may be empty. */
pt_error *pt_run_test(pt_wrapper *wrapper, const char *name, const char *origin,
                      const char *const *command, pt_child_ending *ending);

#endif
