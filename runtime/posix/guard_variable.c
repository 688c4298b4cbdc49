#include "posix/guard_variable.h"

#include <stdlib.h>
#include <string.h>

/* LLVM's runtime sets it to its own name, and tests only that it is set. Ours says which file. */
#define VARIABLE "__LLVM_PROFILE_RT_INIT_ONCE"

extern char __libc_single_threaded __attribute__((weak));

bool pt_run_has_started(const char *path) {
    const char *value = getenv(VARIABLE);
    return value && (strcmp(value, VARIABLE) == 0 || strcmp(value, path) == 0);
}

void pt_note_start_of_run(const char *path) {
    static bool noted; /* a program that has cleared its environment since means it */
    /* Changing the environment under another thread could crash that thread. */
    if (!noted && (!&__libc_single_threaded || __libc_single_threaded))
        setenv(VARIABLE, path, 0);
    noted = true;
}
