/* Which lines a unified diff adds or changes. */
#ifndef PT_COVERAGE_SELECT_DIFF_H
#define PT_COVERAGE_SELECT_DIFF_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "coverage/coverage.h"

typedef struct {
    const char *path; /* of the new version, without git's "b/" */
    bool had_git_prefix;
    size_t first_range, range_count;
} pt_changed_file;

/* Only files with added lines are listed. One may come up several times. */
typedef struct {
    PT_VECTOR(pt_changed_file) files;
    pt_line_ranges ranges;
    pt_arena arena;
} pt_diff;

/* Fills a zeroed `diff`, which needs pt_diff_free even after a failure. Empty text is no error. */
pt_error *pt_diff_parse(pt_bytes text, pt_diff *diff);

void pt_diff_free(pt_diff *diff);

#endif
