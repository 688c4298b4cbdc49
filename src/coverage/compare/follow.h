/* Finds where the lines and files of a baseline are today. Private to compare/. */
#ifndef PT_COVERAGE_COMPARE_FOLLOW_H
#define PT_COVERAGE_COMPARE_FOLLOW_H

#include "coverage/line_table.h"
#include "coverage/select/changes.h"

/* One version of a file. */
typedef struct {
    const pt_source_file *file;
    const pt_line_table *table;
} pt_file_version;

/*
 * Sets `today[line]`, which starts zeroed, for the old lines up to `before.file->last_line` that
 * can be followed. `change` is what a diff does to the file, if `has_diff`.
 */
pt_error *pt_follow_lines(pt_file_version before, pt_file_version after, bool has_diff,
                          const pt_changed_file *change, uint32_t *today);

/* Sets `partners[i]` to the baseline's version of the current file i, or leaves it NULL. */
pt_error *pt_follow_files(const pt_coverage *baseline, const pt_coverage *current,
                          const pt_changes *changes, const pt_source_file **partners);

#endif
