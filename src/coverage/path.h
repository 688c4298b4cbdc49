#ifndef PT_COVERAGE_PATH_H
#define PT_COVERAGE_PATH_H

#include "base/output.h"

/*
 * Appends `folder`/`path` to an output in memory, without "." and ".." parts or repeated slashes.
 * The folder may be empty, and is ignored if the path is absolute. The file system is not asked.
 */
void pt_put_clean_path(pt_output *output, pt_string folder, pt_string path);

/* The same for a path that may come from Windows: a backslash separates parts too. */
void pt_put_portable_path(pt_output *output, pt_string path);

#endif
