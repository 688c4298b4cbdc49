/* What the files that deal with the host share. */
#ifndef PT_OS_LINUX_HOST_STATE_H
#define PT_OS_LINUX_HOST_STATE_H

#include "os/host.h"

#include <signal.h>
#include <stdatomic.h>

typedef void pt_signal_handler(int number, siginfo_t *info, void *context);

/* Modules find each other's through a note. A change here needs a new NOTE_TYPE in modules.c. */
struct pt_host {
    atomic_uint lock;             /* 0 when free */
    atomic_uintptr_t lock_holder; /* its thread pointer */
    const pt_host_events *events;
    pt_process *process;
    uint64_t process_number;

    long seccomp_mode; /* these two as they were at the start */
    long no_new_privileges;
    atomic_bool is_sandboxed;

    pt_signal_handler *bus_handler; /* ours */
    struct sigaction bus_action;    /* what the host wants for SIGBUS */

    struct pt_watch *watch; /* NULL unless pt_os_watch has succeeded */
};

/* That of this copy of the runtime, for signal and fork handlers, which get no argument. */
extern pt_host pt_own_host;

static inline uintptr_t pt_thread_pointer(void) { return (uintptr_t)__builtin_thread_pointer(); }

/* In faults.c. */
void pt_catch_faults(pt_host *host);
void pt_stop_catching_faults(pt_host *host);

/* Does sigaction(SIGBUS) for the host, whose handler then gets every fault that is not ours. */
void pt_swap_bus_action(pt_host *host, const struct sigaction *action, struct sigaction *old);

/* In modules.c. Calls `visit` with the pt_host of each module that has this runtime. */
void pt_for_each_host(void (*visit)(pt_host *other, void *context), void *context);

/* In the folder for this processor. The child's only thread is the one that forked. */
void pt_restart_watch_in_child(pt_host *host);

#endif
