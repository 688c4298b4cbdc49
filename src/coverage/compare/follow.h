/* Finds where the lines and files of a baseline are today. Private to compare/. */
#ifndef PT_COVERAGE_COMPARE_FOLLOW_H
#define PT_COVERAGE_COMPARE_FOLLOW_H

#include "coverage/line_table.h"
#include "coverage/select/changes.h"
#include "coverage/select/rules.h"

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

/*
 * Sets `partners[i]` to the baseline's version of the current file i, or leaves it NULL. Sets
 * `is_unmeasured`, by the index of a baseline's file, if only the disk still has its code; `rules`
 * say what is code, and without them no file is.
 */
pt_error *pt_follow_files(const pt_coverage *baseline, const pt_coverage *current,
                          const pt_changes *changes, const pt_rules *rules,
                          const pt_source_file **partners, bool *is_unmeasured);

/* A function that is now in another file, with the same name and text. */
typedef struct {
    const pt_coverage_function *old, *new;
} pt_move;

typedef PT_VECTOR(pt_move) pt_moves;

/* Appends the moves in order of their new file's index, and then of their old one's. */
pt_error *pt_find_moves(const pt_coverage *baseline, const pt_coverage *current,
                        const pt_source_file *const *partners, const bool *is_unmeasured,
                        pt_moves *moves);

static inline bool pt_have_same_text(const pt_source_file *a, const pt_source_file *b) {
    return a->source_hash && a->source_hash != PT_LOST_VERSION && a->source_hash == b->source_hash;
}

#endif
