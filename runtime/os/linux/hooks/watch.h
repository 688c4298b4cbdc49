/*
 * The watch over the host, which makes private counters safe. Only x86-64 has those, and its folder
 * has the files that are named below.
 *
 * An atomic update is `lock inc counter(%rip)`. Changing its first byte from the lock prefix to the
 * GS prefix makes it a plain increment at the counter's address plus the GS base, a register that
 * belongs to the thread and that Linux programs do not use. So a thread whose base leads to a copy
 * of the counters counts exactly, at the cost of a plain increment.
 *
 * A new thread inherits its creator's base, so this is right only while we see each thread start,
 * and while nobody else sets the base. Two things ensure that. Before any code is changed, all code
 * outside libc is searched for instructions that could do either (code.c). And the functions of
 * libc that could are watched by hooks (hooks.h), which have the change undone before they let the
 * call through.
 */
#ifndef PT_OS_LINUX_HOOKS_WATCH_H
#define PT_OS_LINUX_HOOKS_WATCH_H

#include "os/linux/host_state.h"

#include <time.h>

enum { PT_THREAD_FREE = 0, PT_THREAD_STARTING = -1 };

typedef struct {
    atomic_int id;            /* the kernel's, or one of the two above */
    atomic_uintptr_t creator; /* its thread pointer, until libc has begun to set this thread up */
    void *(*routine)(void *);
    void *argument;
    uint64_t signal_mask; /* the creator's */
} pt_thread;

typedef struct pt_watch {
    _Alignas(8) _Atomic uint64_t
        tick_due; /* 0 for never. It comes first, where the hooks' entries look */
    atomic_bool is_active;
    pt_range binaries; /* pt_binary each: the program, and the libraries that it started with */
    size_t binary_count;
    atomic_size_t harmless_count; /* of the binaries, as far as they have been searched */
    atomic_uintptr_t inspector;   /* the thread pointer of one that searches without the lock */
    atomic_bool has_signal_call;  /* the search has found one that passes no hook */
    bool is_static;
    bool is_only_thread; /* at the start. Neither is set if that is unknown */
    bool has_older_threads;
    bool needs_exports; /* to be redirected at once */
    bool has_early_fork_handlers;
    bool may_have_cloned; /* some binary imports a function that can make threads unknown to libc */

    atomic_uint load_count;            /* calls of dlopen that are under way */
    atomic_uint fork_count;            /* and of fork, if there are early handlers */
    atomic_bool has_missed_hazard;     /* in a child, before its fork handler ran */
    unsigned long long searched_loads; /* in the loader's count of the binaries that it has added */

    uintptr_t first_displacement;
    uintptr_t displacement_step;
    bool first_thread_is_displaced;

    int (*read_clock)(clockid_t clock, struct timespec *time);

    atomic_uint thread_limit;
    unsigned next_to_probe;
    pt_thread threads[PT_MOST_THREADS];
} pt_watch;

static inline pt_binary *pt_binaries_of(const pt_watch *watch) {
    return (pt_binary *)watch->binaries.begin;
}

PT_INTERNAL_VARIABLE pt_watch pt_own_watch;

/* How many binaries the loader has ever added. musl counts calls instead, but unloads nothing. */
static inline unsigned long long pt_load_count(const struct dl_phdr_info *info, size_t listed) {
    return PT_IS_GLIBC ? info->dlpi_adds : listed;
}

/* ---- events.c ---- */

/*
 * In a child that early fork handlers run in, the lock and the list of threads are the parent's. A
 * hook that is told so does nothing, and the child's counters then stay atomic.
 */
PT_INTERNAL bool pt_is_early_child(void);

/* For a hook that has no lock yet. */
static inline bool pt_is_watching(void) { return !pt_is_early_child() && pt_own_watch.is_active; }

/* The culprit may be NULL. */
PT_INTERNAL void pt_report_hazard(const pt_binary *culprit, const char *reason);

/* ---- threads.c ---- */

PT_INTERNAL void pt_start_threads(pt_watch *watch);

typedef int pt_thread_creator(void *handle, const void *attributes, void *(*routine)(void *),
                              void *argument);

/* Calls `create`, so that the thread has its displacement before it runs `routine`. */
PT_INTERNAL int pt_create_thread(pt_thread_creator *create, void *handle, const void *attributes,
                                 void *(*routine)(void *), void *argument);

/* libc is setting up a thread. The one that pt_create_thread has asked it for, if any. */
PT_INTERNAL pt_thread *pt_announced_thread(pt_watch *watch);

/* ---- code.c ---- */

/* As pt_os_find_hazard, but makes no system call, and needs no lock. */
PT_INTERNAL const char *pt_search_code(pt_watch *watch, const pt_binary **culprit);

/* ---- ticks.c ---- */

PT_INTERNAL void pt_tick_if_due(void);

#ifdef __x86_64__ /* only private counters need these */
/* For a thread that is about to unload a library. */
PT_INTERNAL void pt_wait_for_inspection(void);

/* In events.c. Keep updates atomic in between. The count is one of the two in pt_watch. */
PT_INTERNAL void pt_pause(pt_host *host, const void *count);
PT_INTERNAL void pt_resume(pt_host *host, const void *count);

/* In code.c. The reason follows the binary's name. */
PT_INTERNAL const char *pt_hazard_in_binary(pt_watch *watch, const pt_binary *binary);
#endif

#endif
