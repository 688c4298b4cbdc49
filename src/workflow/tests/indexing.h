/* From the profiles of a folder, or the journal of a run, to an index of tests. */
#ifndef PT_WORKFLOW_TESTS_INDEXING_H
#define PT_WORKFLOW_TESTS_INDEXING_H

#include "coverage/tests/recorder.h"
#include "profile/merge/merge.h"
#include "workflow/tests/inputs.h"

/* Takes each profile as a test, named by its file's stem. */
pt_error *pt_add_profiles_as_tests(pt_test_inputs *inputs, const pt_merge_input *profiles,
                                   size_t count);

/* Adds what the journals of the runs say. Does nothing if they have none. */
pt_error *pt_add_journals(pt_test_inputs *inputs, const pt_run_files *runs);

/*
 * Fills an `index` that has only its root. `report` is as for pt_recorder_finish. A profile that
 * cannot be read makes its test partial; the merge has told of it.
 */
pt_error *pt_index_tests(const pt_test_inputs *inputs, pt_recorder_options options,
                         const pt_coverage *report, pt_test_index *index);

#endif
