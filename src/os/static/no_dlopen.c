/* In a static program glibc's dlopen needs that very glibc at run time, so nothing may call it. */
#include <stddef.h>

/* The link sends our own calls here, and SQLite's. */
void *__wrap_dlopen(const char *name, int flags);

void *__wrap_dlopen(const char *name, int flags) {
    (void)name;
    (void)flags;
    return NULL;
}
