/* Programs that hold many tests: Rust's, googletest's and Catch2's. Each test gets a process. */
#ifndef PT_WORKFLOW_TESTS_HARNESS_H
#define PT_WORKFLOW_TESTS_HARNESS_H

#include "workflow/tests/wrapper.h"

/* The tests that rustdoc runs have no names that reach us, so they are one test. */
#define PT_DOCTESTS "(doctests)"

/* Whether the file is a program of googletest or Catch2. Tools in Rust have the marks of its tests.
 */
pt_error *pt_has_harness(const char *path, bool *has_harness);

/* Runs the command's tests one by one. Any other program is one test, named like its file. */
pt_error *pt_wrap_program(pt_wrapper *wrapper, const char *const *command, pt_child_ending *ending);

#endif
