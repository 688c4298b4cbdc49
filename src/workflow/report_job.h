/* The steps from profiles to a pt_report, which `report` and `run` share. */
#ifndef PT_WORKFLOW_REPORT_JOB_H
#define PT_WORKFLOW_REPORT_JOB_H

#include "profile/merge/inputs.h"
#include "workflow/report.h"
#include "workflow/report/results.h"
#include "workflow/run_record.h"

#define PT_HOW_TO_INSTRUMENT                                                                       \
    "for coverage, compile and link with clang -fprofile-instr-generate "                          \
    "-fcoverage-mapping, or set RUSTFLAGS=-Cinstrument-coverage"

/* Zero one, call the steps in order, and free it. */
typedef struct {
    const pt_report_settings *settings;
    const pt_messenger *messenger;
    pt_report_sources sources;
    pt_words places;        /* where binaries are looked for */
    pt_input_list profiles; /* the caller fills this in */
    pt_report_inputs inputs;
    bool has_record, has_plain_input; /* profiles with and without a run's record */
    bool may_be_untested;             /* a run has left out tests, and so perhaps all */
    pt_profile_groups groups;
    pt_finder finder;
    pt_pairing pairing;
    pt_correlator correlator; /* while the report is loaded */
} pt_report_job;

/* Checks the settings, so that no mistake in them comes to light only after a long test run. */
pt_error *pt_report_start(pt_report_job *job, const pt_report_settings *settings,
                          const pt_messenger *messenger);

/* Adds a run's places and its choice of sources. The job keeps copies. */
pt_error *pt_report_apply_record(pt_report_job *job, const pt_run_record *record);

/* Empties the job's finder, so that its next search sees `places` as they are now. */
pt_finder *pt_report_new_finder(pt_report_job *job);

/* Merges the profiles by binary, and finds the binaries. */
pt_error *pt_report_read(pt_report_job *job);

/* Says which profiles found no binary, and fails if none found any. */
pt_error *pt_tell_of_orphans(const pt_report_job *job);

/* Fills a zeroed `report`, which takes over the memory of the job's profiles. */
pt_error *pt_report_load(pt_report_job *job, pt_report *report);

void pt_report_job_free(pt_report_job *job);

#endif
