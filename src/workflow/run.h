/* Runs a user's command, collects its profiles, and writes a report or a profile for PGO. */
#ifndef PT_WORKFLOW_RUN_H
#define PT_WORKFLOW_RUN_H

#include "os/foreground.h"
#include "workflow/cargo/cargo.h"
#include "workflow/report.h"

#define PT_DEFAULT_PGO_PROFILE "proftally.profdata"

typedef struct {
    enum { PT_RUN_INTERRUPTED, PT_RUN_REPORTED, PT_RUN_MERGED } kind;
    pt_error *misses; /* of a report: the thresholds that it fails, for the caller to free */
    const char *profile_path; /* of a merge */
    bool is_ir;
} pt_run_result;

/* Zero is the default for everything. */
typedef struct {
    int cargo;          /* a pt_cargo_mode */
    bool only_affected; /* tests, by the report's diff */
    pt_words snapshots; /* that say which those are; none for the earlier runs */
} pt_run_settings;

/* `ending` is set after a failure too, once the command was tried. */
pt_error *pt_run_command(const char *const *command, const pt_run_settings *how,
                         const pt_report_settings *settings, const pt_messenger *messenger,
                         pt_child_ending *ending, pt_run_result *result);

#endif
