/*
 * Finds a module's variable through HSA's loader, where a loaded code object is an "executable".
 * HIP must not be asked: once hipModuleGetGlobal has given out a variable, ROCm 7's hipModuleUnload
 * waits for the whole device. HIP does not say which executable is a module's, so the runtime looks
 * for the one that the load added.
 */
#ifndef PT_HIP_EXECUTABLES_H
#define PT_HIP_EXECUTABLES_H

#include "device/hip/library.h"

typedef struct {
    hsa_executable_t *items;
    size_t count;
    size_t capacity;
} pt_executables;

/* Its `items` need freeing. It may lack some, which only makes more of them look new. */
pt_executables pt_list_executables(void);

/* The executable that has the symbol and is not `old`. Its handle is 0 unless there is just one. */
hsa_executable_t pt_find_new_executable(const pt_executables *old, const char *symbol);

/* A variable's device address. NULL if the executable lacks it, or has been destroyed. */
void *pt_find_in_executable(hsa_executable_t executable, const char *name);

/* Whether any executable has a symbol with such a name. */
bool pt_is_symbol_loaded(bool (*is_wanted)(const char *name));

#endif
