/* An lcov file does not say where it was made, so its paths need more guessing than others. */
#ifndef PT_WORKFLOW_REPORT_LCOV_PATHS_H
#define PT_WORKFLOW_REPORT_LCOV_PATHS_H

#include "base/output.h"
#include "coverage/select/locate.h"

/* Set the first two fields, and zero the rest. */
typedef struct {
    pt_locator *locator;
    bool is_baseline; /* whose files may have gone, so that others only seem to be meant */

    const char *input, *real_input; /* the last lcov file */
    pt_words worktrees;
    bool has_asked_git;
    pt_output path; /* scratch */
    pt_arena arena;
} pt_lcov_paths;

/* A pt_lcov_placer's `place`, for a pt_lcov_paths. */
pt_error *pt_place_lcov_source(void *context, const char *input, const char **path);

void pt_lcov_paths_free(pt_lcov_paths *paths);

#endif
