/*
 * ctest has no option for a wrapper. It is sent to a folder of ours, whose script redefines
 * add_test and then enters the real build folder. Links lead its logs and settings back there.
 * Where there are no links, as on Windows, copies do.
 */
#ifndef PT_WORKFLOW_TESTS_CTEST_H
#define PT_WORKFLOW_TESTS_CTEST_H

#include "workflow/tests/runners.h"

pt_error *pt_redirect_ctest(pt_per_test_run *run, const char *const *command,
                            const char *quick_wrapper);

/* ctest may expect a test to fail, or judge it by its output. */
pt_error *pt_note_ctest_verdicts(const pt_per_test_run *run, const pt_child_ending *ending);

#endif
