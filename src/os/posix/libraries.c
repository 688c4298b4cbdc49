#include "os/system/machine.h"

#include <dlfcn.h>

void *pt_load_library(const char *name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL); }

void *pt_find_symbol(void *library, const char *name) { return dlsym(library, name); }
