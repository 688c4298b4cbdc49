/* The options that `report` and `run` share. */
#ifndef PT_CLI_REPORT_SETTINGS_H
#define PT_CLI_REPORT_SETTINGS_H

#include "cli/frame/options.h"
#include "report/format.h"

/* Where `run` leaves its profiles, and `report` looks for them, unless told otherwise. */
#define PT_DEFAULT_PROFILE_FOLDER ".proftally"
#define PT_DEFAULT_HTML_FOLDER "coverage-report"

enum { PT_EXIT_BELOW_THRESHOLD = 2 };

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
    pt_words binaries;
    int skip_bad_profiles;
    uint64_t threads;

    const char *source_root;
    bool all_sources;
    pt_words ignored_paths;
    pt_words path_equivalences;
    const char *diff;

    int format; /* pt_report_format */
    const char *output;
    const char *title;
    bool show_expansions, show_instantiations;
    pt_threshold thresholds[PT_METRIC_COUNT];
} pt_report_settings;

extern pt_report_settings pt_report_flags;
extern const pt_option pt_report_option_table[];

/* Refuses thresholds that are no percentages. */
pt_error *pt_check_thresholds(const pt_report_settings *settings);

/* Whether an option asks for something that only a coverage build can give. */
bool pt_asks_for_coverage(const pt_report_settings *settings);

/* Says which thresholds are missed, and returns the exit status. */
int pt_apply_thresholds(const pt_report_settings *settings, const pt_totals *sum);

#endif
