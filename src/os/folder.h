#ifndef PT_OS_FOLDER_H
#define PT_OS_FOLDER_H

#include "base/arena.h"
#include "base/error.h"
#include "os/system/files.h"

bool pt_is_folder(const char *path);

/* Whether `path` is a folder with a symbolic link anywhere under it. */
bool pt_has_link_inside(const char *path);

/* Creates `path` and its parents. An existing folder is no error. */
pt_error *pt_make_folders(const char *path);

/* Makes a new folder that only this user can read. Its absolute path ends with `name` and a serial.
 */
pt_error *pt_make_temporary_folder(const char *name, pt_arena *arena, const char **path);

/* Removes a folder and all in it, as far as it can. No link in it is followed. */
void pt_remove_folder(const char *path);

typedef struct {
    const char *path;
    const char *name; /* its last part */
    pt_node_kind kind;
} pt_folder_entry;

typedef PT_VECTOR(pt_folder_entry) pt_folder_entries;

/* Appends what a folder holds, in the system's order. */
pt_error *pt_read_folder(const char *path, pt_arena *arena, pt_folder_entries *entries);

/* Removes a file, and then its folders while they are empty and longer than `kept_size` bytes. */
pt_error *pt_remove_file_and_empty_folders(const char *path, size_t kept_size);

typedef struct {
    /* Called for each regular file, and each symbolic link to one. `path` is temporary. */
    pt_error *(*visit_file)(void *context, const char *path);
    /* Optional: false leaves a subfolder out. `name` is the last part of `path`. */
    bool (*enter_folder)(void *context, const char *path, const char *name);
    bool skip_unreadable_folders;
    void *context;
    /* Optional: takes over the error of an unreadable folder, which is skipped if it gives NULL. */
    pt_error *(*on_unreadable)(void *context, pt_error *problem);
    bool follows_links, is_unsorted;
} pt_walk;

/*
 * Visits the tree under `path`, by default in name order and without following symbolic links to
 * folders. A subfolder that vanishes meanwhile is passed over.
 */
pt_error *pt_walk_folder(const char *path, const pt_walk *walk);

#endif
