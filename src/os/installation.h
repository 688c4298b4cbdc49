#ifndef PT_OS_INSTALLATION_H
#define PT_OS_INSTALLATION_H

#include "base/arena.h"
#include "base/error.h"

/*
 * The absolute path of an installed file, such as "lib/proftally/x.a". It is found from the
 * program's own location, so the tree can be moved. The build tree has the same shape.
 */
pt_error *pt_installed_path(const char *relative_path, pt_arena *arena, const char **path);

#endif
