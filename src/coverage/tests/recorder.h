/*
 * Makes an index from the raw profiles of many tests. Start a recorder, give it each test's
 * profiles from any threads, and finish it.
 *
 * A binary's records are decoded once, as a layout. Of each profile only the functions that ran
 * are evaluated, and each leaves a row: the test, and a bit for each region and branch outcome.
 * Equal counters give equal bits, so those are remembered. In the end each function's rows are
 * turned into columns, which are sets of tests, and a line unites those of its regions.
 */
#ifndef PT_COVERAGE_TESTS_RECORDER_H
#define PT_COVERAGE_TESTS_RECORDER_H

#include "coverage/llvm/mapping.h"
#include "coverage/tests/index.h"
#include "profile/raw/part.h"

typedef struct pt_test_recorder pt_test_recorder;

typedef struct {
    const pt_coverage_mapping *mapping; /* decoded, with names */
    pt_coverage_options model;          /* the files that it keeps are indexed */
    const pt_correlator *correlator;    /* optional */
    unsigned workers;
} pt_recorder_options;

/* Free `*recorder` after a failure too. */
pt_error *pt_recorder_start(const pt_recorder_options *options, pt_test_recorder **recorder);
void pt_recorder_free(pt_test_recorder **recorder);

/* Notes that `test` ran what the part says. Sets `*is_known` if it belongs to a known binary. */
pt_error *pt_record_part(pt_test_recorder *recorder, unsigned worker, uint32_t test,
                         const pt_raw_part *part, bool *is_known);

/*
 * Adds the files to `index`, which has its tests and its root. `report` is the marked sum of the
 * same profiles, and says what counts.
 */
pt_error *pt_recorder_finish(pt_test_recorder *recorder, const pt_coverage *report,
                             pt_test_index *index);

#endif
