/* Locks, and files that appear under their names only when they are complete. */
#ifndef PT_POSIX_FILE_H
#define PT_POSIX_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/*
 * Locks on single bytes. They belong to the open file and not to a descriptor, so a mapping keeps
 * one for exactly as long as it exists, whatever the program closes.
 * EAGAIN if another has the lock; ENOLCK if the file system has no locks.
 */
int pt_try_lock(int descriptor, size_t byte);
void pt_unlock(int descriptor, size_t byte);
bool pt_is_locked_from(int descriptor, size_t first_byte);

/* Whoever changes a file's structure, or owns a temporary file, locks this byte. */
enum { PT_STRUCTURE_LOCK = 0 };

/* Waits for that lock only while its holders make progress. ETIMEDOUT otherwise. */
int pt_lock_structure(int descriptor, bool impatient);

/* Whether `path` still names the open file. */
bool pt_is_named(int descriptor, const char *path);

int pt_truncate(int descriptor, size_t size);

extern unsigned pt_folder_mode;

/* Creates the folders that lead to `path`. */
void pt_make_parent_folders(char *path);

typedef struct {
    int descriptor;
    char name[PATH_MAX]; /* empty while the file has none, which a kill cannot leave behind */
} pt_draft;

/* Starts a file in the folder of `path`, with the permissions of `model` if that is not NULL. */
int pt_draft_create(pt_draft *draft, const char *path, const struct stat *model);

/* EEXIST if `path` exists and is not to be replaced. The descriptor stays open. */
int pt_draft_publish(pt_draft *draft, const char *path, bool replace);

/* Removes the temporary name, if there still is one. The descriptor stays open. */
void pt_draft_forget(pt_draft *draft);

/* Removes what killed processes left in the folder of `path`. */
void pt_sweep_drafts(const char *path);

#endif
