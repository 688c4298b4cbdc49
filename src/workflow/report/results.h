/* Loads each kind of input as a marked model, and makes one report of them. */
#ifndef PT_WORKFLOW_REPORT_RESULTS_H
#define PT_WORKFLOW_REPORT_RESULTS_H

#include "coverage/pairing/pairing.h"
#include "workflow/report/sources.h"
#include "workflow/tests/indexing.h"

/* Zero is the default for everything. */
typedef struct {
    pt_pairing *pairing;        /* NULL without profiles */
    const pt_words *objects;    /* object files and archives beside its binaries */
    bool is_whole_build;        /* a build tool named those binaries, so none is stale */
    const char *profile_folder; /* of a run, or NULL */
    bool notes_sources;         /* there, because the run has just ended */

    pt_test_inputs tests; /* which of the profiles' counts are whose */
    const pt_correlator *correlator;

    pt_words snapshots, tracefiles;
} pt_report_inputs;

/* Fills a zeroed `report`, which may borrow names from the pairing's profiles. */
pt_error *pt_load_results(pt_report_sources *sources, const pt_report_inputs *inputs,
                          pt_report *report);

#endif
