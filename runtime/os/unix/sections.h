#ifndef PT_OS_UNIX_SECTIONS_H
#define PT_OS_UNIX_SECTIONS_H

#include <stdbool.h>
#include <string.h>

/* After start-up nothing writes to these, so it does no harm that they end up in a shared file. */
static inline bool pt_is_idle_section(const char *name) {
    return strncmp(name, "__llvm_prf_", strlen("__llvm_prf_")) == 0 &&
           strcmp(name, "__llvm_prf_cnts") != 0 && strcmp(name, "__llvm_prf_bits") != 0;
}

#endif
