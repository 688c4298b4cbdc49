#ifndef PT_OS_FOLDER_H
#define PT_OS_FOLDER_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

bool pt_is_folder(const char *path);

/* Whether `path` is a folder with a symbolic link anywhere under it. */
bool pt_has_link_inside(const char *path);

/* Creates `path` and its parents. An existing folder is no error. */
pt_error *pt_make_folders(const char *path);

/* Removes a file, and then its folders while they are empty and longer than `kept_size` bytes. */
pt_error *pt_remove_file_and_empty_folders(const char *path, size_t kept_size);

typedef struct {
    /* Called for each regular file, and each symbolic link to one. `path` is temporary. */
    pt_error *(*visit_file)(void *context, const char *path);
    /* Optional: false leaves a subfolder out. `name` is the last part of `path`. */
    bool (*enter_folder)(void *context, const char *path, const char *name);
    bool skip_unreadable_folders;
    void *context;
} pt_walk;

/*
 * Visits the tree under `path` in name order. Symbolic links to folders are not followed, and a
 * subfolder that vanishes meanwhile is passed over.
 */
pt_error *pt_walk_folder(const char *path, const pt_walk *walk);

#endif
