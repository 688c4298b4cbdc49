/* Which source files and lines a report is about, whatever input they come from. */
#ifndef PT_WORKFLOW_REPORT_SOURCES_H
#define PT_WORKFLOW_REPORT_SOURCES_H

#include "coverage/builder.h"
#include "coverage/outline/changed_code.h"
#include "coverage/select/locate.h"
#include "workflow/report/settings.h"

#include <stdatomic.h>

/* Start one that is zeroed, and free it after a failure too. */
typedef struct {
    const pt_report_settings *settings;
    const pt_messenger *messenger;
    pt_project project;
    pt_locator locator;
    pt_path_equivalences equivalences;
    pt_selection selection;
    pt_rules rules;
    pt_changes changes;
    pt_changed_code changed_code;
    pt_words listed; /* if there are any, only these sources are wanted */
    /* Optional: true leaves out a function, by its mangled name. */
    bool (*is_refused)(pt_string name);

    bool has_diff;
    bool wants_snapshot;
    bool wants_details; /* more than each file's totals and lines, such as functions or tests */
    bool is_reading_snapshot, is_reading_baseline;

    /* What the inputs so far have shown. */
    size_t inside_count, outside_count;
    const char *first_outside;
    pt_absent_files excluded;
    bool *is_built; /* by file of the diff */
    _Atomic size_t unreadable_count;
    pt_error *failure; /* in a callback that cannot return one */
    pt_arena arena;
} pt_report_sources;

/* Reads the diff and checks the options. */
pt_error *pt_report_sources_start(pt_report_sources *sources, const pt_report_settings *settings,
                                  const pt_messenger *messenger);
void pt_report_sources_free(pt_report_sources *sources);

/* Options for loading an input. Afterwards, give the loader's error to pt_sources_loaded. */
pt_coverage_options pt_sources_options(pt_report_sources *sources);
pt_error *pt_sources_loaded(pt_report_sources *sources, pt_error *error);

/* Thread-safe options that keep all of the project's own files, even excluded ones. */
pt_coverage_options pt_project_options(pt_report_sources *sources);

/* Reads the sources of a loaded input, to apply the rules and to see whether they have changed. */
pt_error *pt_sources_mark(pt_report_sources *sources, pt_coverage *coverage);

/* After the first input: sets `*has_erred` if it took foreign sources for ours. Load it again then.
 */
pt_error *pt_sources_reconsider(pt_report_sources *sources, const pt_coverage *coverage,
                                bool *has_erred);

/* Keeps a changed file off the list of those that are not built. */
void pt_note_as_built(pt_report_sources *sources, const char *path);

/* absent.c. Before any input is loaded: sees from the changed sources which others are needed. */
pt_error *pt_sources_read_changed(pt_report_sources *sources);

/* absent.c. Gives the sum of the inputs its lists of files that are excluded or not built. */
pt_error *pt_sources_list_absent(pt_report_sources *sources, pt_coverage *coverage);

/* Tells of the sources that are left out, missing or changed. Some of that is an error. */
pt_error *pt_sources_conclude(const pt_report_sources *sources, const pt_coverage *coverage);

#endif
