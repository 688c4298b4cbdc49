/*
 * The jobs that look into profiles. Each writes to `output_path`, which may be "-", and refuses to
 * replace one of its inputs.
 */
#ifndef PT_WORKFLOW_INSPECT_H
#define PT_WORKFLOW_INSPECT_H

#include "report/profile/profile.h"

/* With `debug_info`, describes that binary's functions instead; `path` may then be NULL. */
pt_error *pt_run_show(const char *path, const char *debug_info, const pt_show_settings *settings,
                      const char *output_path, const pt_messenger *messenger);

typedef struct {
    const char *function; /* part of a name; "" for none */
    uint64_t value_cutoff;
    bool has_cutoff;
    bool context_sensitive;
} pt_overlap_settings;

/* `paths` are the base profile and the test profile. */
pt_error *pt_run_overlap(const char *const paths[2], const pt_overlap_settings *settings,
                         const char *output_path);

/* The last `test_traces` traces are held out, to rate the order. */
pt_error *pt_run_order(const char *path, uint64_t test_traces, const char *output_path,
                       const pt_messenger *messenger);

typedef struct {
    double fail_over; /* a percentage; more stale counts are a PT_ERROR_THRESHOLD */
    uint64_t top_count;
} pt_check_settings;

/* `paths` are a profile, and then instrumented binaries. */
pt_error *pt_run_check(const pt_words *paths, const pt_check_settings *settings,
                       const char *output_path, const pt_messenger *messenger);

#endif
