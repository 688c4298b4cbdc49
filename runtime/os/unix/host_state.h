/* What the files that deal with the host share. */
#ifndef PT_OS_UNIX_HOST_STATE_H
#define PT_OS_UNIX_HOST_STATE_H

#include "os/host.h"
#include "os/unix/calls.h"

#include <signal.h>
#include <stdatomic.h>

typedef void pt_signal_handler(int number, siginfo_t *info, void *context);
typedef int pt_action_setter(int number, const struct sigaction *action, struct sigaction *old);

/* Modules find each other's through a note. A change here needs a new type. */
#define PT_NOTE_TYPE 7

struct pt_host {
    atomic_uint lock;             /* 0 when free */
    atomic_uintptr_t lock_holder; /* its thread pointer */
    const pt_host_events *events; /* NULL in the resident, which only serves its followers */
    pt_process *process;
    uint64_t process_number;
    bool is_program;
    bool came_with_program;

    pt_file_id first_error_stream;
    atomic_bool lacks_standard_error; /* at the last look */

    long seccomp_mode; /* Linux's. These two are as they were at the start */
    long no_new_privileges;
    atomic_bool is_sandboxed;
    atomic_bool has_sandboxed_child; /* of vfork or a bare fork, which may be this process */
    atomic_bool knows_filters;       /* every seccomp filter since the start has been read */
    atomic_bool may_report;          /* and none of them forbids that */

    /* In a host without the runtime, the first library's handler serves those that follow it. */
    pt_signal_handler *bus_handler; /* ours */
    struct sigaction bus_action;    /* what the host wants for SIGBUS */
    pt_host *resident;              /* if there is one, as linux/hooks/resident.c describes */
    bool is_follower;
    pt_host *_Atomic next_follower;
    pt_action_setter *set_action; /* libc's sigaction, past any hook */
    unsigned uncover_count;
    atomic_uint walker_count;      /* of threads that are going through the followers */
    const char *_Atomic unguarded; /* why a fault might not reach the handler; NULL if it would */
    uint8_t *stack_top;            /* for pt_call_locked */

#ifdef PT_PLAIN_POSIX
    int (*set_mask)(int how, const sigset_t *mask, sigset_t *old); /* past any hook too */
    sigset_t holders_mask; /* these two as they were before the lock was taken */
    bool holder_could_be_cancelled;
#endif

    struct pt_watch *watch; /* NULL unless there are hooks */
};

/* That of this copy of the runtime, for signal and fork handlers, which get no argument. */
PT_INTERNAL_VARIABLE pt_host pt_own_host;

/* Whether the host may have run before this module was loaded. Only glibc shows when it has not. */
static inline bool pt_may_have_come_late(const pt_host *host) {
#ifdef __GLIBC__
    return !host->is_program && !host->came_with_program;
#else
    return !host->is_program;
#endif
}

/* Sets `set_action`, and notes what the host allows. Each back end has it and the next three. */
PT_INTERNAL void pt_prepare_host(pt_host *host);

typedef enum {
    PT_BUS_WAS_SENT,
    PT_BUS_LACKS_DATA,
    PT_BUS_OTHER_FAULT,
    PT_BUS_UNKNOWN
} pt_bus_cause;
PT_INTERNAL pt_bus_cause pt_cause_of(const siginfo_t *info);

/* Each has the signal come again: once the host unblocks it, or once the handler has returned. */
PT_INTERNAL void pt_keep_pending(siginfo_t *info);
PT_INTERNAL void pt_send_to_this_thread(siginfo_t *info);

/* In standard_error.c. For the last moment before a sandbox. */
PT_INTERNAL void pt_judge_standard_error(pt_host *host);

/* In faults.c. */
PT_INTERNAL void pt_catch_faults(pt_host *host);
PT_INTERNAL void pt_stop_catching_faults(pt_host *host);

PT_INTERNAL void pt_install_bus_handler(const pt_host *host);
PT_INTERNAL bool pt_is_bus_handler(const pt_host *host, pt_signal_handler *handler);

/* In modules.c. Calls `visit` with the pt_host of each module that has this runtime. */
PT_INTERNAL void pt_for_each_host(void (*visit)(pt_host *other, void *context), void *context);

/*
 * Calls a function with the lock held, on a stack of the runtime's own: the host may have come from
 * a fiber that has just enough for what it asked of libc.
 */
typedef void pt_locked_function(pt_host *host, const void *context);
PT_INTERNAL void pt_call_locked(pt_host *host, pt_locked_function *function, const void *context);

/* In faults.c. The same for this copy's host and each of its followers. */
PT_INTERNAL void pt_call_each_locked(pt_locked_function *function, const void *context);

/* In faults.c. Raises the event `unguarded` in all of those, for good. */
PT_INTERNAL void pt_report_unguarded(const char *reason);

/* In attach.c. Tells them all of a fork that will run no handlers. */
PT_INTERNAL void pt_report_bare_fork(void);

/* In the folder for this processor, as are the three below. */
void pt_call_on_stack(pt_host *host, const void *context, pt_locked_function *function,
                      uint8_t *top);

/* Comes last when a library is unloaded. */
PT_INTERNAL void pt_leave_resident(pt_host *host);

/* The watch's part in the fork handlers. All but the one for the parent have the lock held. */
PT_INTERNAL void pt_watch_before_fork(pt_host *host);
PT_INTERNAL void pt_watch_in_parent(void);
PT_INTERNAL void pt_watch_in_child(pt_host *host);

#endif
