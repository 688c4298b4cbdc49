/* Which source files and lines a report is about. */
#ifndef PT_WORKFLOW_SOURCES_H
#define PT_WORKFLOW_SOURCES_H

#include "base/pattern.h"
#include "coverage/pairing/pairing.h"
#include "coverage/select/changes.h"
#include "workflow/report.h"

typedef struct {
    const pt_report_settings *settings;
    const pt_messenger *messenger;
    pt_project project;
    pt_changes changes;
    pt_patterns ignored;
    pt_path_equivalences equivalences;
    pt_words run_included, run_excluded, run_tests; /* see pt_run_record */

    bool is_confined; /* to the project's folder */
    size_t inside_count, outside_count;
    const char *first_outside;
    _Atomic size_t unreadable_count;
} pt_report_sources;

/*
 * Reads the diff and checks the options. Free `sources`, which starts zeroed, after a failure too.
 */
pt_error *pt_report_sources_start(pt_report_sources *sources, const pt_report_settings *settings,
                                  const pt_messenger *messenger);
void pt_report_sources_free(pt_report_sources *sources);

/* Marks the stale binaries, and loads the rest.  */
pt_error *pt_report_sources_load(pt_report_sources *sources, pt_pairing *pairing,
                                 pt_report *report);

#endif
