/* Questions to git about the checkout that holds `folder`. Paths are relative to that folder. */
#ifndef PT_OS_GIT_H
#define PT_OS_GIT_H

#include "base/arena.h"
#include "base/output.h"
#include "base/vector.h"

/* The working tree's changes since it parted from `revision`, as a unified diff. */
pt_error *pt_git_changes_since(const char *folder, const char *revision, bool as_text,
                               pt_arena *arena, pt_bytes *diff);

/* The files that git does not track or ignore, those in submodules too. Each ends with a NUL. */
pt_error *pt_git_untracked_files(const char *folder, pt_output *paths);

/* Appends the real paths of all working trees of the repository, each with a slash. */
pt_error *pt_git_worktrees(const char *folder, pt_arena *arena, pt_words *roots);

/* The commit that is checked out, or NULL if git cannot say. */
const char *pt_git_commit(const char *folder, pt_arena *arena);

/* The modified files, and those in commits after `since`, a time in seconds. Each ends with a NUL.
 */
pt_error *pt_git_edited_files(const char *folder, int64_t since, pt_output *paths);

#endif
