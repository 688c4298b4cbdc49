/* After a run's command: finds its profiles and binaries, and records them for a later `report`. */
#ifndef PT_WORKFLOW_RUN_PLACES_H
#define PT_WORKFLOW_RUN_PLACES_H

#include "workflow/cargo/cargo.h"
#include "workflow/report_job.h"
#include "workflow/tests/runners.h"

typedef struct {
    const char *const *command; /* as the user gave it */
    pt_run_folder folder;
    pt_cargo_build cargo;
    pt_words noted;       /* the binaries that have told us where they are */
    pt_run_record record; /* its own, without those of inner runs */
    pt_per_test_run tests;
} pt_run;

void pt_run_free(pt_run *run);

/* Writes the record, shares the run with an enclosing one, and gives the job all of it. */
pt_error *pt_gather_run(pt_report_job *job, pt_run *run);

/*
 * After pt_report_read: looks further for the binaries of profiles that found none, and adds those
 * that it finds to the job and the record.
 */
pt_error *pt_find_strays(pt_report_job *job, pt_run *run);

#endif
