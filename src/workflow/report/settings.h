/* What a report is asked to do, and what it finds. */
#ifndef PT_WORKFLOW_REPORT_SETTINGS_H
#define PT_WORKFLOW_REPORT_SETTINGS_H

#include "coverage/select/rules.h"
#include "coverage/select/selection.h"
#include "report/result.h"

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
    PT_REPORT_SNAPSHOT,
    PT_REPORT_SONARQUBE,
    PT_REPORT_CODECOV,
    PT_REPORT_GITHUB,
    PT_REPORT_BADGE,
    PT_REPORT_TOTALS,
    PT_REPORT_EDITOR,
    PT_REPORT_EXCLUSIONS,
    PT_REPORT_LCOV_TESTS,
    PT_REPORT_FORMAT_COUNT,
} pt_report_format;

typedef struct {
    int format;       /* a pt_report_format */
    const char *path; /* NULL for the format's usual place */
    const char *title;
    bool show_expansions, show_instantiations;
    uint64_t hot_count; /* text lists this many lines and functions in place of its table */
    bool quiet;         /* no note of which page to open */
} pt_report_output;

typedef struct {
    double percent;
    bool given;
    bool yields; /* to a [path] section's, as it does not come from the command line */
} pt_threshold;

typedef struct {
    const char *glob; /* the files that it is about; NULL for all */
    const char *name; /* of its section in the settings, for messages */
    pt_threshold together[PT_METRIC_COUNT], each_file[PT_METRIC_COUNT];
} pt_gate;

/* Zero is the default for everything. */
typedef struct {
    pt_words binaries;
    const char *profile_folder;
    int skip_bad_profiles;
    uint64_t threads;
    bool per_test;
    pt_words ignored_changes; /* globs of files whose changes affect no test */

    const char *source_root;
    const char *settings_folder; /* stands for the project where there is no checkout */
    pt_words path_equivalences;
    pt_selection_settings selection;
    pt_rule_settings rules;
    int llvm_totals;
    const char *diff, *since;
    const char *baseline;

    pt_report_output output;
    bool has_format;     /* the user chose that of `output` */
    pt_words writes;     /* more outputs, as FORMAT:PATH */
    bool for_any_format; /* not only for those outputs */

    pt_gate gate;
    struct {
        pt_gate *items;
        size_t count;
    } path_gates;
    pt_threshold largest_drop; /* in points of line coverage */

    /* What `run` goes by for a PGO build, to which a project's settings do not apply. */
    bool demands_coverage;
    const char *pgo_path;
} pt_report_settings;

/* A result that needs neither its inputs nor its settings. Threads may share it. */
typedef struct {
    pt_coverage coverage;
    pt_comparison comparison;
    pt_test_index tests;
    pt_result result; /* points to those three */
    pt_project project;
    bool has_stored_input; /* a snapshot, which may be of another commit than the checkout */
    const char *commit;    /* if all of those state the same */
    bool lists_sources;    /* the user named some, which text shows with their counts */
    pt_output
        whole_project; /* a snapshot from before a diff limited `coverage`, if one is wanted */
} pt_report;

static inline void pt_report_free(pt_report *report) {
    pt_coverage_free(&report->coverage);
    pt_comparison_free(&report->comparison);
    pt_test_index_free(&report->tests);
    pt_project_free(&report->project);
    pt_output_free(&report->whole_project);
}

#endif
