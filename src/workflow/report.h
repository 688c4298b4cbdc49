/*
 * From profiles to a coverage report: finding their binaries, choosing the sources, applying
 * markers and diffs, writing each format, and judging thresholds.
 */
#ifndef PT_WORKFLOW_REPORT_H
#define PT_WORKFLOW_REPORT_H

#include "base/messenger.h"
#include "report/format.h"

/* Where `run` leaves its profiles, and `report` looks for them, unless told otherwise. */
#define PT_DEFAULT_PROFILE_FOLDER ".proftally"
#define PT_DEFAULT_HTML_FOLDER "coverage-report"

typedef enum {
    PT_REPORT_TEXT,
    PT_REPORT_HTML,
    PT_REPORT_LCOV,
    PT_REPORT_JSON,
    PT_REPORT_COBERTURA,
    PT_REPORT_MARKDOWN,
} pt_report_format;

typedef struct {
    double percent;
    bool given;
} pt_threshold;

typedef struct {
    int format;       /* a pt_report_format */
    const char *path; /* NULL for the format's usual place */
    const char *title;
    bool show_expansions, show_instantiations;
    bool quiet; /* no note of which page to open */
} pt_report_output;

/* Zero is the default for everything. */
typedef struct {
    pt_words binaries;
    int skip_bad_profiles;
    uint64_t threads;

    const char *source_root;
    bool all_sources;
    pt_words ignored_paths;
    pt_words path_equivalences;
    const char *diff;

    pt_report_output output;
    bool for_any_format; /* not only that of `output`, which may need no function names */
    pt_threshold thresholds[PT_METRIC_COUNT];
} pt_report_settings;

/* A result that needs neither its inputs nor its settings. Threads may share it. */
typedef struct {
    pt_coverage coverage;
    const char *base;  /* the folder that paths are relative to */
    bool only_changes; /* a diff limits it */
} pt_report;

/*
 * Fills a zeroed `report` from files and folders of profiles, or with no `paths` from those of the
 * last run. Free it after a failure too.
 */
pt_error *pt_report_build(const pt_words *paths, const pt_report_settings *settings,
                          const pt_messenger *messenger, pt_report *report);

static inline void pt_report_free(pt_report *report) { pt_coverage_free(&report->coverage); }

/* Writes a file, or for HTML a folder unless the path is "-" or ends with ".html". Sets `sum`. */
pt_error *pt_report_write(const pt_report *report, const pt_report_output *how,
                          const pt_messenger *messenger, pt_totals *sum);

/* The same into `output`, where HTML is one page. */
pt_error *pt_report_put(const pt_report *report, const pt_report_output *how,
                        const pt_messenger *messenger, pt_output *output, pt_totals *sum);

/* Refuses thresholds that are no percentages. */
pt_error *pt_check_thresholds(const pt_threshold thresholds[PT_METRIC_COUNT]);

/* A PT_ERROR_THRESHOLD for each one that `sum` misses. */
pt_error *pt_apply_thresholds(const pt_threshold thresholds[PT_METRIC_COUNT], const pt_totals *sum,
                              bool only_changes, const pt_messenger *messenger);

#endif
