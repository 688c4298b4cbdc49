/*
 * Hooks stand between the host and those functions of libc that the runtime must know about. Some
 * keep its SIGBUS handler in place and able to run; the others make private counters safe.
 *
 * As a rule the binaries' imports are pointed at them. Where calls do not go through imports, in a
 * static program and from a sanitizer, libc's functions get a jump at their start: a detour.
 */
#ifndef PT_OS_LINUX_HOOKS_HOOKS_H
#define PT_OS_LINUX_HOOKS_HOOKS_H

#include "os/linux/hooks/processor.h"
#include "os/linux/hooks/watch.h"

enum {
    PT_HOOK_OPTIONAL = 1,      /* private counters are safe without it */
    PT_HOOK_KEEPS_ADDRESS = 2, /* programs compare the function's address, so only calls change */
};

typedef struct {
    const char *name;
    uintptr_t function; /* 0 only notes whether a binary without this runtime imports it */
    uintptr_t *target;  /* gets the function that the hook is to call */
    uint8_t flags;
    bool is_in_program; /* set if the program defines it; then it is left alone */
    bool is_imported;   /* set if any binary imports it */
    bool may_have_run;  /* set if that is a library without this runtime */
} pt_hook;

enum { PT_MOST_HOOKS = 80 };

typedef struct {
    pt_hook items[PT_MOST_HOOKS];
    size_t count;
    bool are_in_place;     /* set once the system has allowed the changes */
    bool has_unbound_call; /* which only the redirected exports will lead to its hook */
} pt_hook_list;

#define PT_FOR_EACH_HOOK(hook, list)                                                               \
    for (pt_hook *hook = (list)->items; hook < (list)->items + (list)->count; hook++) // NOLINT

static inline pt_hook *pt_add_hook(pt_hook_list *list, const char *name, uintptr_t function,
                                   uintptr_t *target, uint8_t flags) {
    PT_ASSERT(list->count < PT_MOST_HOOKS);
    list->items[list->count] =
        (pt_hook){.name = name, .function = function, .target = target, .flags = flags};
    return &list->items[list->count++];
}

/* Any function whose arguments and result are integers or pointers can be called as this. */
typedef long pt_any_function(long, long, long, long, long, long);

/* Defines hook_NAME, which gives `handler` the real function, the arguments and `detail`. */
#define PT_DEFINE_HOOK(name, handler, detail)                                                      \
    static uintptr_t real_##name;                                                                  \
    static long hook_##name(long a, long b, long c, long d, long e, long f) {                      \
        return handler(real_##name, (long[]){a, b, c, d, e, f}, detail);                           \
    }

#define PT_LIST_HOOK(name, handler, detail)                                                        \
    pt_add_hook(list, #name, (uintptr_t)hook_##name, &real_##name, PT_HOOK_OPTIONAL);

static inline long pt_call_real(uintptr_t real, const long *words) {
    return ((pt_any_function *)real)(words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* ---- The hooks ---- */

/* In observers.c. Lists them all, or only those that matter whatever the counters' mode. */
PT_INTERNAL void pt_list_hooks(pt_hook_list *list, bool for_private_counters);

/* That list lacks these with a dynamic musl, whose own threads only a detour shows. */
PT_INTERNAL void pt_list_thread_hooks(pt_hook_list *list);

/* Comes before the loader next looks for a symbol, or may unload one of the listed binaries. */
PT_INTERNAL void pt_hook_later_lookups(void);

PT_INTERNAL void pt_list_signal_hooks(pt_hook_list *list);
PT_INTERNAL void pt_list_exec_hooks(pt_hook_list *list);

/* In signal_hooks.c. The sigaction that its hook calls; 0 if there is no such hook. */
PT_INTERNAL uintptr_t pt_real_sigaction(void);

/* In signal_hooks.c. What a wait is to get in place of this sigset_t, which may be NULL. */
PT_INTERNAL const void *pt_opened_for_wait(const void *set);

/* In signal_hooks.c. What to call in place of libc's `syscall`, given its arguments. */
PT_INTERNAL uintptr_t pt_guard_system_call(uintptr_t real, const unsigned long *arguments);

/* In loader.c. Each is called before the function; the first returns what to call in its place. */
PT_INTERNAL uintptr_t pt_before_dlopen(uintptr_t real, const char *name, int mode,
                                       uintptr_t caller);
PT_INTERNAL void pt_before_dlclose(const void *handle);

/* In seccomp.c. `filter` is a pt_filter, or NULL for the strict mode. */
PT_INTERNAL void pt_before_seccomp(const void *filter);

/* ---- binaries.c ---- */

PT_INTERNAL pt_status pt_list_binaries(pt_watch *watch);

/* An older glibc's libpthread. */
PT_INTERNAL void pt_find_thread_library(const pt_watch *watch);
PT_INTERNAL bool pt_is_in_thread_library(uintptr_t address);

/* NULL if there is none yet. */
PT_INTERNAL pt_host *pt_find_resident(void);

/* ---- imports.c ---- */

/* False if some import that is not optional could not be redirected. */
PT_INTERNAL bool pt_redirect_imports(const pt_watch *watch, pt_hook_list *hooks);

/* Has the loader find the hooks from now on, for dlsym and for the libraries that it loads. */
PT_INTERNAL bool pt_redirect_exports(const pt_watch *watch, pt_hook_list *hooks);

/* For a copy of a library at this distance: its calls by way of the loader go straight to libc. */
PT_INTERNAL void pt_bind_calls_to_libc(const pt_binary *library, uintptr_t distance,
                                       const pt_binary *libc);

/* 0 if the binary exports no such function. */
PT_INTERNAL uintptr_t pt_find_function(const pt_binary *binary, const char *name);

/* What a binary asks of the loader. The first two change the search for libraries that it loads. */
enum { PT_OWN_SEARCH_PATH = 1, PT_INHERITED_SEARCH_PATH = 2, PT_NEVER_UNLOADED = 4 };
PT_INTERNAL unsigned pt_loader_traits_of(const pt_binary *binary);

/* ---- resident.c ---- */

/* Later libraries ask for the resident through a function that has no arguments or effects. */
#define PT_MEETING_PLACE "gnu_get_libc_release"
#define PT_QUESTION ((uintptr_t)0x70747900 + PT_NOTE_TYPE)
typedef void *pt_meeting_function(uintptr_t question, uintptr_t complement);

/* Gives what `start` does in the new copy, or NULL. That must first announce the resident. */
PT_INTERNAL pt_host *pt_make_resident(const pt_binary *libc, pt_host *(*start)(void));
PT_INTERNAL bool pt_announce_resident(const pt_watch *watch);

/* ---- older_threads.c. These open the masks that were set before there were hooks. ---- */

/* False if some thread may still have SIGBUS blocked. */
PT_INTERNAL bool pt_open_older_threads(void);
PT_INTERNAL void pt_open_older_actions(void);

/* ---- detours.c ---- */

/* `libc` is the program itself if that is static. No other thread may be running. */
PT_INTERNAL bool pt_install_detours(const pt_binary *libc, pt_hook_list *hooks);

/* For a static program: whether a watched function starts at most `reach` bytes before this. */
PT_INTERNAL bool pt_is_watched_libc_code(uintptr_t address, size_t reach);

PT_INTERNAL bool pt_is_in_static_fork(uintptr_t address);
PT_INTERNAL bool pt_has_static_libc_allocator(const pt_binary *program);

#endif
