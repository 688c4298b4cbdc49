/*
 * LLVM's runtime empties a file without %m when it starts, unless an environment variable says
 * that a parent or another module has done so. A run may mix the two runtimes, so this one keeps
 * to the same agreement: emptying a file that is mapped here would kill the program.
 */
#ifndef PT_POSIX_GUARD_VARIABLE_H
#define PT_POSIX_GUARD_VARIABLE_H

#include <stdbool.h>

bool pt_run_has_started(const char *path);
void pt_note_start_of_run(const char *path);

#endif
