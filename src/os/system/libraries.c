/* For static programs, and for Windows, where no library that we would load exists. */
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
