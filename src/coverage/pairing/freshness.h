/* Tells which sources have changed since they were compiled. */
#ifndef PT_COVERAGE_PAIRING_FRESHNESS_H
#define PT_COVERAGE_PAIRING_FRESHNESS_H

#include "coverage/pairing/pairing.h"
#include "coverage/source.h"

/* Whether the functions and branches of `file` start and end where `source` has tokens. */
bool pt_mapping_fits(const pt_source_file *file, const pt_source_text *source);

typedef struct {
    const pt_pairing *pairing;
    const pt_coverage_options *options; /* to find the sources that debug info names */
    const char *root;                   /* of the project */
    const char *profile_folder;         /* where a run may have noted its sources, or NULL */
    bool checks_all;                    /* also files that are older than their binaries */
    const pt_output *untracked;         /* if git has listed those files already */
} pt_freshness_options;

/*
 * Sets `has_changed` in each file that has a `source_hash`. On entry it says whether the file's
 * mapping did not fit.
 */
pt_error *pt_find_changed_sources(pt_coverage *coverage, const pt_freshness_options *options);

/* Notes which version of each source a run's binaries had, for later reports on its profiles. */
pt_error *pt_note_sources(const pt_coverage *coverage, const pt_pairing *pairing,
                          const char *profile_folder);

#endif
