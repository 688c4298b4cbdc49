/* What the files that deal with the host share. */
#ifndef PT_OS_LINUX_HOST_STATE_H
#define PT_OS_LINUX_HOST_STATE_H

#include "os/host.h"
#include "os/linux/system_call.h"

#include <signal.h>
#include <stdatomic.h>

typedef void pt_signal_handler(int number, siginfo_t *info, void *context);
typedef int pt_action_setter(int number, const struct sigaction *action, struct sigaction *old);

/* Modules find each other's through a note. A change here needs a new NOTE_TYPE in modules.c. */
struct pt_host {
    atomic_uint lock;             /* 0 when free */
    atomic_uintptr_t lock_holder; /* its thread pointer */
    const pt_host_events *events;
    pt_process *process;
    uint64_t process_number;
    bool is_program;
    bool came_with_program;

    long seccomp_mode; /* these two as they were at the start */
    long no_new_privileges;
    atomic_bool is_sandboxed;
    atomic_bool has_sandboxed_child; /* of vfork or a bare fork, which may be this process */
    atomic_bool knows_filters;       /* every seccomp filter since the start has been read */
    atomic_bool may_report;          /* and none of them forbids that */

    /* In a host without the runtime, the first library's handler serves those that follow it. */
    pt_signal_handler *bus_handler; /* ours */
    struct sigaction bus_action;    /* what the host wants for SIGBUS */
    bool is_follower;
    pt_host *_Atomic next_follower;
    pt_action_setter *set_action; /* libc's sigaction, past any hook */
    unsigned uncover_count;
    atomic_bool has_opened_mask;

    struct pt_watch *watch; /* NULL unless there are hooks */
};

/* That of this copy of the runtime, for signal and fork handlers, which get no argument. */
PT_INTERNAL_VARIABLE pt_host pt_own_host;

static inline uintptr_t pt_thread_pointer(void) {
#ifdef __x86_64__ /* older compilers lack the built-in here */
    uintptr_t pointer;
    __asm__("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
#else
    return (uintptr_t)__builtin_thread_pointer();
#endif
}

/* The sanitizers that have this stand in for libc's functions, and must see the calls as made. */
extern const char __sanitizer_get_allocated_size[] __attribute__((weak));
static inline bool pt_has_sanitizer(void) { return __sanitizer_get_allocated_size; }

/* In faults.c. */
PT_INTERNAL void pt_catch_faults(pt_host *host);
PT_INTERNAL void pt_stop_catching_faults(pt_host *host);

/* Does sigaction(SIGBUS) for the host, whose handler then gets every fault that is not ours. */
PT_INTERNAL void pt_swap_bus_action(pt_host *host, const struct sigaction *action,
                                    struct sigaction *old);

/*
 * A program that the host executes inherits its mask and the signals that it ignores. From the
 * first of these calls to the second, both are as the host set them.
 */
typedef struct {
    bool mask;
    bool action;
} pt_uncovered;

PT_INTERNAL pt_uncovered pt_uncover_bus_signal(pt_host *host);
PT_INTERNAL void pt_cover_bus_signal(pt_host *host, pt_uncovered uncovered);

/* Applies the rule below to the calling thread's mask. */
PT_INTERNAL void pt_open_thread_to_faults(void);

/*
 * The kernel kills a thread that faults with the signal blocked, and many programs block all
 * signals in their workers. So SIGBUS is left out of any mask that has the other signals of faults
 * too. Those then stand for it: when the host reads the mask, and when a SIGBUS is not ours.
 */
#define PT_OTHER_FAULTS (PT_SIGNAL_BIT(SIGSEGV) | PT_SIGNAL_BIT(SIGILL) | PT_SIGNAL_BIT(SIGFPE))

static inline pt_any_u64 *pt_signals_in(sigset_t *set) { return (pt_any_u64 *)set; }
static inline bool pt_blocks_faults(uint64_t mask) { return !(~mask & PT_OTHER_FAULTS); }

static inline void pt_open_mask_to_faults(pt_any_u64 *mask) {
    if (!pt_blocks_faults(*mask))
        return;
    *mask &= ~PT_SIGNAL_BIT(SIGBUS);
    pt_own_host.has_opened_mask = true;
}

static inline void pt_show_mask_as_set(pt_any_u64 *mask) {
    *mask |= pt_blocks_faults(*mask) ? PT_SIGNAL_BIT(SIGBUS) : 0;
}

/* In modules.c. Calls `visit` with the pt_host of each module that has this runtime. */
PT_INTERNAL void pt_for_each_host(void (*visit)(pt_host *other, void *context), void *context);

PT_INTERNAL bool pt_has_runtime(const pt_binary *binary);
PT_INTERNAL pt_range pt_runtime_code_in(const pt_binary *binary);

/*
 * Calls a function with the lock held, on a stack of the runtime's own: the host may have come from
 * a fiber that has just enough for what it asked of libc.
 */
typedef void pt_locked_function(pt_host *host, const void *context);
PT_INTERNAL void pt_call_locked(pt_host *host, pt_locked_function *function, const void *context);

/* In the folder for this processor, as are the three below. */
void pt_call_on_stack(pt_host *host, const void *context, pt_locked_function *function,
                      uint8_t *top);

/* The watch's part in the fork handlers. All but the one for the parent have the lock held. */
PT_INTERNAL void pt_watch_before_fork(pt_host *host);
PT_INTERNAL void pt_watch_in_parent(void);
PT_INTERNAL void pt_watch_in_child(pt_host *host);

#endif
