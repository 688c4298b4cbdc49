/* Which source files and lines a report is about. */
#ifndef PT_CLI_REPORT_SOURCES_H
#define PT_CLI_REPORT_SOURCES_H

#include "base/pattern.h"
#include "cli/cov_load.h"
#include "cli/report_settings.h"
#include "coverage/pairing/pairing.h"
#include "coverage/select/changes.h"

typedef struct {
    const pt_report_settings *settings;
    pt_project project;
    pt_changes changes;
    PT_VECTOR(pt_pattern) ignored;
    equivalence_list equivalences;

    bool is_confined; /* to the project's folder */
    size_t inside_count, outside_count;
    const char *first_outside;
    _Atomic size_t unreadable_count;
} pt_report_sources;

/* Reads the diff and checks the options. Free `sources`, which starts zeroed, after a failure too.
 */
pt_error *pt_report_sources_start(pt_report_sources *sources, const pt_report_settings *settings);
void pt_report_sources_free(pt_report_sources *sources);

/* Marks the stale binaries, and loads the rest. Prints warnings. */
pt_error *pt_report_load(pt_report_sources *sources, pt_pairing *pairing, pt_coverage *coverage);

#endif
