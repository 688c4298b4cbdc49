/*
 * Tests that a program has marked itself, through <proftally/tests.h>. At each mark it appends to
 * a file the words of its profile that have changed, so a test has the difference of two marks.
 * The program's ordinary profile has everything, and what is left of that ran outside the tests.
 */
#ifndef PT_WORKFLOW_TESTS_MARKS_H
#define PT_WORKFLOW_TESTS_MARKS_H

#include "workflow/tests/inputs.h"

/* How the names of those side files start, and so a text that every such program contains. */
#define PT_MARKS_FILE "proftally-marks-"

/* Adds the tests that the run's programs have marked, and the profiles that belong to no test. */
pt_error *pt_add_marked_tests(pt_test_inputs *inputs, const pt_run_files *run,
                              const pt_words *other_profiles);

#endif
