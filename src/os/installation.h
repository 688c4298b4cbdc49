#ifndef PT_OS_INSTALLATION_H
#define PT_OS_INSTALLATION_H

#include "base/arena.h"
#include "base/error.h"

/*
 * The absolute path of an installed file, such as "lib/proftally/x.a". It is found from the
 * program's own location, so the tree can be moved. The build tree has the same shape.
 */
pt_error *pt_installed_path(const char *relative_path, pt_arena *arena, const char **path);

/* The same for a program, such as "bin/proftally", whose name gains ".exe" on Windows. */
pt_error *pt_installed_program(const char *relative_path, pt_arena *arena, const char **path);

/* The real path of this program, or NULL. Release it with free. */
char *pt_own_program(void);

/* Takes argv[0], by which the program is found where the system does not tell. */
void pt_note_own_name(const char *name);

#endif
