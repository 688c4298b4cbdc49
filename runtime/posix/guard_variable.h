/*
 * LLVM's runtime empties a file without %m when it starts, unless an environment variable says
 * that a parent or another module has done so. A run may mix the two runtimes, so this one keeps
 * to the same agreement: emptying a file that is mapped here would kill the program.
 */
#ifndef PT_POSIX_GUARD_VARIABLE_H
#define PT_POSIX_GUARD_VARIABLE_H

#include <stdbool.h>

bool pt_llvm_runtime_started_this_run(void);
void pt_keep_llvm_runtime_from_truncating(void);

#endif
