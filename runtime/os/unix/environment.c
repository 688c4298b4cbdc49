#include "os/unix/host_state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *find_variable(const char *name) {
    size_t size = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (**entry == *name && strncmp(*entry, name, size) == 0 && (*entry)[size] == '=')
            return *entry + size + 1;
    return NULL;
}

const char *pt_os_variable(const char *name) {
    const char *value = find_variable(name);
    return value && value[0] ? value : NULL;
}

/* The new list is never freed, as the host may keep pointers into it. */
static void add_without_libc(const char *name, const char *value) {
    size_t count = 0;
    while (environ && environ[count])
        count++;
    size_t name_size = strlen(name);
    pt_range memory;
    if (pt_os_allocate_pages(&memory, (count + 2) * sizeof(char *) + name_size + strlen(value) + 2))
        return;
    char **list = (char **)memory.begin;
    char *entry = (char *)(list + count + 2);
    for (size_t i = 0; i < count; i++)
        list[i] = environ[i];
    memcpy(entry, name, name_size + 1);
    entry[name_size] = '=';
    memcpy(entry + name_size + 1, value, strlen(value) + 1);
    list[count] = entry;
    environ = list;
}

/*
 * At the start, the host's allocator may not be ready. Later the host may own the list: perl frees
 * it and its entries, which is right only for what setenv has made.
 */
void pt_os_add_variable(const char *name, const char *value) {
    if (find_variable(name) || pt_has_started_threads())
        return;
    int error_number = errno;
    if (pt_may_have_come_late(&pt_own_host))
        setenv(name, value, 0);
    else
        add_without_libc(name, value);
    errno = error_number;
}
