/* Paths as text. The file system is never asked. */
#ifndef PT_BASE_PATH_H
#define PT_BASE_PATH_H

#include "base/output.h"

/* Whether `c` separates the parts of a path on this system. */
static inline bool pt_is_slash(char c) { return c == '/' || (c == '\\' && pt_system.is_windows); }

/* The size of the "/" that a path starts with, or on Windows also of "C:/" or "//"; 0 for none. */
size_t pt_root_size(pt_string path);

/* Whether `path` is absolute on this system. */
static inline bool pt_is_rooted(const char *path) { return pt_root_size(pt_string_of(path)) > 0; }

/* Removes and returns what comes before the first slash, and removes that slash. */
pt_string pt_take_path_part(pt_string *rest);

/* Does something only on Windows. */
void pt_use_forward_slashes(char *path);

/*
 * Appends `folder`/`path` to an output in memory, without "." and ".." parts or repeated slashes.
 * The folder may be empty, and is ignored if the path is absolute. On Windows the result has
 * forward slashes, and a capital for its drive.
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

/* On Windows, `path` without the "C:" that it may start with. */
pt_string pt_without_drive(pt_string path);

/*
 * Whether two clean paths name one file, and a hash that agrees with that. Windows ignores case and
 * the kind of slash, and there "/a" may be on any drive.
 */
bool pt_same_path(pt_string a, pt_string b);
uint64_t pt_hash_path(pt_string path);

/* Whether a portable path starts with `folder` and its slash. Windows ignores case. */
bool pt_is_in_folder(pt_string path, pt_string folder);

/* The part of `path` up to and including its last slash. */
pt_string pt_folder_of(pt_string path);

/* The longest folder, with its slash, that holds both `folder` and `path`. */
pt_string pt_common_folder(pt_string folder, pt_string path);

/* `path` without `root`, a folder with its slash, as this system compares them.
 * A path outside it stays whole. */
pt_string pt_relative_path(const char *path, const char *root);

/* What follows the last slash. */
const char *pt_file_name_of(const char *path);

/* The same without the ".exe" that it may have on Windows. */
pt_string pt_program_name_of(const char *path);

/* Whether that is `name`, as this system compares them. */
bool pt_names_program(const char *path, const char *name);

#endif
