#include "posix/guard_variable.h"

#include <stdlib.h>
#include <string.h>

/* LLVM's runtime sets it to its own name, and tests only that it is set. */
#define VARIABLE "__LLVM_PROFILE_RT_INIT_ONCE"

extern char __libc_single_threaded __attribute__((weak));

bool pt_llvm_runtime_started_this_run(void) {
    const char *value = getenv(VARIABLE);
    return value && strcmp(value, VARIABLE) == 0;
}

void pt_keep_llvm_runtime_from_truncating(void) {
    /* Changing the environment under another thread could crash that thread. */
    if (!getenv(VARIABLE) && (!&__libc_single_threaded || __libc_single_threaded))
        setenv(VARIABLE, "proftally", 0);
}
