#include "support/real.h"

#include "support/inlining.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static pt_entry_point as_function(void *address) {
    pt_entry_point function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

static void *look_up(void *library, const char *name) {
    void *address = dlsym(library, name);
    if (!address)
        dlerror(); /* or the program would find our error */
    return address;
}

static bool is_ours(const void *address) {
    static const char marker;
    Dl_info theirs, ours;
    return dladdr(address, &theirs) && dladdr(&marker, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

typedef struct {
    size_t to_skip;
    char *path;
} library_search;

static int copy_library_path(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    library_search *search = context;
    if (search->to_skip--)
        return 0;
    search->path = strdup(library->dlpi_name);
    return 1;
}

/* The library that has the symbol stays open, since its address is kept. */
static void *look_in_library(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) {
        dlerror();
        return NULL;
    }
    void *address = look_up(library, name);
    Dl_info owner;
    if (address && !is_ours(address) && dladdr(address, &owner))
        (void)dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    else
        address = NULL;
    dlclose(library);
    return address;
}

pt_entry_point pt_find_next(const char *name) {
    int saved_errno = errno;
    void *address = look_up(RTLD_NEXT, name);
    errno = saved_errno;
    return as_function(address);
}

PT_NOINLINE pt_entry_point pt_find_real(const char *name) {
    int saved_errno = errno;
    pt_entry_point function = pt_find_next(name);
    /* One library at a time, because dlopen must not be called from within dl_iterate_phdr. */
    for (size_t position = 1; !function; position++) {
        library_search search = {.to_skip = position};
        dl_iterate_phdr(copy_library_path, &search);
        if (!search.path)
            break;
        function = as_function(look_in_library(search.path, name));
        free(search.path);
    }
    errno = saved_errno;
    return function;
}

pt_entry_point pt_find_in_libomptarget(const char *name) {
    int saved_errno = errno;
    pt_entry_point landmark = pt_find_real("__tgt_register_lib");
    Dl_info library;
    void *address = NULL;
    if (landmark && dladdr((void *)(uintptr_t)landmark, &library))
        address = look_in_library(library.dli_fname, name);
    errno = saved_errno;
    return address ? as_function(address) : pt_find_real(name);
}

unsigned pt_libomptarget_release(void) {
    static const char stem[] = "libomptarget.so.";
    int saved_errno = errno;
    pt_entry_point landmark = pt_find_real("__tgt_register_lib");
    Dl_info library;
    const char *name = landmark && dladdr((void *)(uintptr_t)landmark, &library)
                           ? strstr(library.dli_fname, stem)
                           : NULL;
    unsigned release = name ? (unsigned)strtoul(name + strlen(stem), NULL, 10) : UINT_MAX;
    errno = saved_errno;
    return release;
}
