/* Finds the lines that a diff changes in a given source file. */
#ifndef PT_COVERAGE_SELECT_CHANGES_H
#define PT_COVERAGE_SELECT_CHANGES_H

#include "base/messenger.h"
#include "coverage/marks.h"
#include "coverage/select/diff.h"
#include "coverage/select/project.h"

/* Zero-initialise one, load it, and free it, after a failure too. Threads may then share it. */
typedef struct {
    const pt_project *project;
    const char *name; /* for messages */
    pt_diff diff;
    bool is_empty;                  /* but for untracked files that are no sources */
    pt_words unseen_folders;        /* absolute; changed submodules whose lines it lacks */
    pt_map by_name;                 /* indexes diff.files by the last part of their paths */
    struct pt_file_identity *found; /* by file of the diff */
    bool knows_untracked;
    pt_output untracked; /* as pt_git_untracked_files gave them */
} pt_changes;

/* The path "-" is standard input. */
pt_error *pt_changes_load(pt_changes *changes, const char *diff_path, const pt_project *project);

/* From git: all that the working tree has changed since it parted from `revision`. */
pt_error *pt_changes_since(pt_changes *changes, const char *revision, const pt_project *project);

void pt_changes_free(pt_changes *changes);

/* What the diff does to the source at `path`, or NULL. */
const pt_changed_file *pt_find_change(const pt_changes *changes, const char *path);

/* Whether any of its lines is new. */
bool pt_changes_touch(const pt_changes *changes, const char *path);

/* Fails for a source in a submodule that has changed in a way that the diff does not show. */
pt_error *pt_check_lines_are_shown(const pt_changes *changes, const char *path);

/* Where a file of the diff is, or NULL if its path leads nowhere. */
const char *pt_changed_file_place(const pt_changes *changes, size_t index);

/* Fails or warns if the lines that the diff shows are not those of `source`. */
pt_error *pt_check_new_side(const pt_changes *changes, const pt_source_file *file,
                            const pt_source_text *source, const pt_messenger *messenger);

#endif
