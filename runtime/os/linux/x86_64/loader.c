/*
 * Libraries that the host loads as it runs. The loader binds them to the hooks. Their constructors
 * run before anybody can look at their code, so updates are atomic until dlopen has returned and
 * the new code has been searched.
 */
#include "os/linux/hooks/hooks.h"

#include "os/elf/binary.h"

#include <dlfcn.h>

/* ---- dlopen ---- */

#ifndef RTLD_DEEPBIND
#define RTLD_DEEPBIND 0
#endif

/* The loader lists new binaries last, and glibc keeps its list still during these calls. */
typedef struct {
    size_t count;
    size_t index;
} listing;

static int count_binary(struct dl_phdr_info *info, size_t size, void *context) {
    (void)info, (void)size;
    ((listing *)context)->count++;
    return 0;
}

static int search_if_new(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    pt_watch *watch = &pt_own_watch;
    listing *list = context;
    if (!list->count)
        dl_iterate_phdr(count_binary, list);
    size_t left = list->count - list->index++;
    if (left <= pt_load_count(info, list->count) - watch->searched_loads) {
        pt_binary binary = pt_binary_of(info);
        const char *hazard = pt_hazard_in_binary(watch, &binary);
        if (hazard)
            pt_report_hazard(&binary, hazard);
    }
    if (left == 1)
        watch->searched_loads = pt_load_count(info, list->count);
    return !watch->is_active;
}

static uintptr_t real_dlopen;

static void *load_and_search(const char *name, int mode) {
    pt_call_locked(&pt_own_host, pt_pause, &pt_own_watch.load_count);
    void *handle = ((void *(*)(const char *, int))real_dlopen)(name, mode);
    dl_iterate_phdr(search_if_new, &(listing){0});
    pt_call_locked(&pt_own_host, pt_resume, &pt_own_watch.load_count);
    return handle;
}

typedef struct {
    uintptr_t caller;
    bool searches_otherwise;
} caller_check;

static int check_search_paths(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    caller_check *check = context;
    pt_binary binary = pt_binary_of(info);
    unsigned paths = pt_loader_traits_of(&binary);
    check->searches_otherwise = (paths & PT_INHERITED_SEARCH_PATH && !binary.is_program) ||
                                (paths & PT_OWN_SEARCH_PATH &&
                                 (binary.is_program || pt_binary_has(&binary, check->caller)));
    return check->searches_otherwise;
}

/* glibc looks at the caller, for $ORIGIN and for where to search. load_and_search is the program.
 */
static bool program_may_stand_in(const char *name, uintptr_t caller) {
    if (!PT_IS_GLIBC || pt_binary_has(pt_binaries_of(&pt_own_watch), caller))
        return true;
    bool is_path = false;
    for (; *name; name++) {
        if (*name == '$')
            return false;
        is_path |= *name == '/';
    }
    caller_check check = {.caller = caller};
    if (!is_path)
        dl_iterate_phdr(check_search_paths, &check);
    return !check.searches_otherwise;
}

uintptr_t pt_before_dlopen(uintptr_t real, const char *name, int mode, uintptr_t caller) {
    if (!name || mode & RTLD_NOLOAD)
        return real;
    if (mode & RTLD_DEEPBIND)
        pt_report_hazard(NULL, "the program loads a library with RTLD_DEEPBIND");
    else if (pt_is_watching() && !program_may_stand_in(name, caller))
        pt_report_hazard(NULL, "a library loads another from a search path of its own");
    if (!pt_is_watching()) {
        pt_own_host.may_report = false; /* nobody searches the new code for a filter */
        return real;
    }
    real_dlopen = real;
    return (uintptr_t)load_and_search;
}

/* ---- dlclose ---- */

static void search_first_binaries(pt_host *host, const void *unused) {
    (void)unused;
    const pt_binary *culprit;
    const char *hazard = host->watch->is_active ? pt_search_code(host->watch, &culprit) : NULL;
    if (hazard)
        host->events->hazard(host->process, culprit, hazard);
}

/* A constructor may have loaded a library before the runtime started. Its last chance is now. */
void pt_before_dlclose(const void *handle) {
    pt_watch *watch = &pt_own_watch;
    for (size_t i = 1; handle && i < watch->binary_count; i++)
        if (pt_binaries_of(watch)[i].bias == ((const struct link_map *)handle)->l_addr &&
            watch->harmless_count < watch->binary_count && pt_is_watching())
            pt_call_locked(&pt_own_host, search_first_binaries, NULL);
    pt_wait_for_inspection();
}
