/* Makes any program one that loads a library as it starts. */
#include <dlfcn.h>
#include <stdlib.h>

__attribute__((constructor)) static void load(void) {
    if (!dlopen("libresolv.so.2", RTLD_NOW))
        abort();
}
