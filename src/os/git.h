/* Questions to git about the checkout that holds `folder`. Paths are relative to that folder. */
#ifndef PT_OS_GIT_H
#define PT_OS_GIT_H

#include "base/arena.h"
#include "base/error.h"

/*
 * The working tree's changes since it parted from `revision`: a unified diff, and the files and
 * folders that git does not track or ignore. Each of those ends with a NUL, a folder with a slash
 * before that.
 */
pt_error *pt_git_changes_since(const char *folder, const char *revision, pt_arena *arena,
                               pt_bytes *diff, pt_bytes *untracked);

/* The commit that is checked out, or NULL if git cannot say. */
const char *pt_git_commit(const char *folder, pt_arena *arena);

/* The files that differ from that commit, each with a NUL. False if git cannot say. */
bool pt_git_modified_files(const char *folder, pt_arena *arena, pt_bytes *paths);

#endif
