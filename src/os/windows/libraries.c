/* The one library that the tools load, libdebuginfod, does not exist on Windows. */
#include "os/system/machine.h"

void *pt_load_library(const char *name) {
    (void)name;
    return NULL;
}

void *pt_find_symbol(void *library, const char *name) {
    (void)library;
    (void)name;
    return NULL;
}
