/*
 * Private counters on x86-64.
 *
 * An atomic update is `lock inc counter(%rip)`. Changing its first byte from the lock prefix to the
 * GS prefix makes it a plain increment at the counter's address plus the GS base, a register that
 * belongs to the thread and that Linux programs do not use. So a thread whose base leads to a copy
 * of the counters counts exactly, at the cost of a plain increment.
 *
 * A new thread inherits its creator's base, so this is right only while we see each thread start,
 * and while nobody else sets the base. Two things ensure that. Before any code is changed, all code
 * outside libc is searched for instructions that could do either (code.c). And the functions of
 * libc that could are watched, by pointing each binary's imports at hooks (imports.c, hooks.c),
 * which have the change undone before they let the call through.
 */
#ifndef PT_OS_LINUX_X86_64_WATCH_H
#define PT_OS_LINUX_X86_64_WATCH_H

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
    _Atomic uint64_t tick_due; /* 0 for never. It comes first, where the hooks' entries look */
    atomic_bool is_active;
    pt_range binaries; /* pt_binary each: the program, and the libraries that it started with */
    size_t binary_count;
    atomic_size_t harmless_count; /* of the binaries, as far as they have been searched */
    atomic_uintptr_t inspector;   /* the thread pointer of one that searches without the lock */
    bool has_early_fork_handlers;
    bool may_have_cloned; /* some binary imports a function that can make threads unknown to libc */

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

extern pt_watch pt_own_watch;

/* ---- imports.c ---- */

typedef struct {
    const char *name;
    uintptr_t hook;     /* 0 only notes whether a binary without this runtime imports it */
    uintptr_t *target;  /* gets the function that the hook is to call */
    bool is_in_program; /* set if the program defines it; then it is left alone */
    bool is_optional;
    bool is_imported; /* set if any binary imports it */
} pt_import;

/* False if some import could not be redirected. */
bool pt_redirect_imports(const pt_watch *watch, pt_import *imports, size_t count);

/* 0 if the binary exports no such function. */
uintptr_t pt_find_function(const pt_binary *binary, const char *name);

/* ---- signal_hooks.c ---- */

enum { PT_SIGNAL_HOOK_COUNT = 5 };
void pt_list_signal_hooks(pt_import imports[PT_SIGNAL_HOOK_COUNT]);

/* ---- hooks.c ---- */

const char *pt_install_hooks(void);

/* ---- threads.c ---- */

void pt_start_threads(pt_watch *watch);

typedef int pt_thread_creator(void *handle, const void *attributes, void *(*routine)(void *),
                              void *argument);

/* Calls `create`, so that the thread has its displacement before it runs `routine`. */
int pt_create_thread(pt_thread_creator *create, void *handle, const void *attributes,
                     void *(*routine)(void *), void *argument);

/* libc is setting up a thread. Whether it is one that pt_create_thread asked for. */
bool pt_thread_was_announced(pt_watch *watch);

/* ---- ticks.c ---- */

void pt_tick_if_due(void);

/* For a thread that is about to unload a library. */
void pt_wait_for_inspection(void);

#endif
