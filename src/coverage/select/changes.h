/* Finds the lines that a diff changes in a given source file. */
#ifndef PT_COVERAGE_SELECT_CHANGES_H
#define PT_COVERAGE_SELECT_CHANGES_H

#include "base/map.h"
#include "coverage/select/diff.h"
#include "coverage/select/project.h"

/* Read-only once loaded, so threads may share it. */
typedef struct {
    const pt_project *project;
    pt_diff diff;
    pt_map by_name;                 /* indexes diff.files by the last part of their paths */
    struct pt_file_identity *found; /* by file of the diff */
} pt_changes;

/* Fills a zeroed `changes`; free it after a failure too. The path "-" is standard input. */
pt_error *pt_changes_load(pt_changes *changes, const char *diff_path, const pt_project *project);
void pt_changes_free(pt_changes *changes);

bool pt_changes_touch(const pt_changes *changes, const pt_source_file *file);

/* Sets flags[1 .. file->last_line] to PT_EXCLUDE_LINE, but to zero on changed lines. */
void pt_exclude_unchanged_lines(const pt_changes *changes, const pt_source_file *file,
                                uint8_t *flags);

#endif
