/* Meson takes a wrapper, but tells it neither a test's name nor its verdict. */
#ifndef PT_WORKFLOW_TESTS_MESON_H
#define PT_WORKFLOW_TESTS_MESON_H

#include "workflow/tests/wrapper.h"

/* Looks the command up among the tests of the build `folder`, and runs it if it is affected. */
pt_error *pt_wrap_meson_test(pt_wrapper *wrapper, const char *folder, const char *const *command,
                             pt_child_ending *ending);

/* From the logs since `start_time`. Meson may expect a test to fail, or judge it by its output. */
pt_error *pt_note_meson_verdicts(const pt_run_files *run, const char *folder, int64_t start_time);

#endif
