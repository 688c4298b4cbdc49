/*
 * From profiles, snapshots and lcov files to a coverage report: finding the binaries, choosing the
 * sources, adding up, comparing with a baseline, writing each format, and judging thresholds.
 */
#ifndef PT_WORKFLOW_REPORT_H
#define PT_WORKFLOW_REPORT_H

#include "workflow/report/gates.h"
#include "workflow/report/outputs.h"

/* Whether `report` takes the path for a source to list, and not for an input. */
bool pt_names_source(const char *path);

/*
 * Fills a zeroed `report` from files and folders, or with none from the profiles of the last run.
 * Free it after a failure too.
 */
pt_error *pt_report_build(const pt_words *paths, const pt_report_settings *settings,
                          const pt_messenger *messenger, pt_report *report);

#endif
