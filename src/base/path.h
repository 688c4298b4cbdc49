/* Paths as text. The file system is never asked. */
#ifndef PT_BASE_PATH_H
#define PT_BASE_PATH_H

#include "base/output.h"

/*
 * Appends `folder`/`path` to an output in memory, without "." and ".." parts or repeated slashes.
 * The folder may be empty, and is ignored if the path is absolute.
 */
void pt_put_clean_path(pt_output *output, pt_string folder, pt_string path);

/*
 * The same for a path that may come from Windows: a backslash separates parts too, and a drive
 * letter becomes a capital.
 */
void pt_put_portable_path(pt_output *output, pt_string path);

/* Whether `path` starts with a drive letter and a slash of either kind, or names a server. */
bool pt_is_windows_path(pt_string path);

/* By the rules of the system that the path comes from. */
static inline bool pt_is_absolute_path(pt_string path) {
    return (path.size && path.data[0] == '/') || pt_is_windows_path(path);
}

/* Whether a portable path starts with `folder` and its slash. Windows ignores case. */
bool pt_is_in_folder(pt_string path, pt_string folder);

/* The part of `path` up to and including its last slash. */
pt_string pt_folder_of(pt_string path);

/* The longest folder, with its slash, that holds both `folder` and `path`. */
pt_string pt_common_folder(pt_string folder, pt_string path);

/* `path` without `root`, a folder with its slash. A path outside it stays whole. */
pt_string pt_relative_path(const char *path, const char *root);

/* What follows the last slash. */
const char *pt_file_name_of(const char *path);

#endif
