/* The steps from profiles to a report, which `report` and `run` share. Each prints its messages. */
#ifndef PT_CLI_REPORT_STEPS_H
#define PT_CLI_REPORT_STEPS_H

#include "cli/merge_inputs.h"
#include "cli/report_sources.h"

/* Zero one, call the steps in order while they return 0, and free it. */
typedef struct {
    const pt_report_settings *settings;
    pt_report_sources sources;
    pt_words places;        /* where binaries are looked for */
    pt_input_list profiles; /* the caller fills this in */
    pt_profile_groups groups;
    pt_finder finder;
    pt_pairing pairing;
    pt_coverage coverage;
    pt_totals sum;
} pt_report_job;

/* Checks the options, so that no mistake in them comes to light only after a long test run. */
int pt_report_start(pt_report_job *job, const pt_report_settings *settings);

/* Empties the job's finder, so that its next search sees `places` as they are now. */
pt_finder *pt_report_new_finder(pt_report_job *job);

/* Merges the profiles by binary, and finds the binaries. */
int pt_report_read(pt_report_job *job);

/* Writes the report and sets `sum`. */
int pt_report_write(pt_report_job *job);

void pt_report_job_free(pt_report_job *job);

/* report_output.c */
pt_error *pt_report_output(pt_report_job *job);

/* report_orphans.c: says which profiles found no binary, and returns 1 if none found any. */
int pt_report_orphans(const pt_report_job *job);

/* What to add to a build that has no instrumentation. */
void pt_tell_how_to_instrument(void);

#endif
