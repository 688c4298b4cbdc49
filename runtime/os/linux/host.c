/* The runtime's lock, and forks. */
#include "os/linux/host_state.h"
#include "os/linux/system_call.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/prctl.h>

pt_host pt_own_host;

/* Blocking one of these would turn a fault that the host handles into its death. */
#define FAULTS                                                                                     \
    (PT_SIGNAL_BIT(SIGSEGV) | PT_SIGNAL_BIT(SIGBUS) | PT_SIGNAL_BIT(SIGILL) |                      \
     PT_SIGNAL_BIT(SIGFPE) | PT_SIGNAL_BIT(SIGTRAP) | PT_SIGNAL_BIT(SIGSYS))

static uint64_t hold_signals(uint64_t held) {
    uint64_t mask = 0;
    PT_CALL(rt_sigprocmask, SIG_BLOCK, &held, &mask, PT_SIGNAL_SET_SIZE);
    return mask;
}

uint64_t pt_os_hold_write_signals(void) {
    return hold_signals(PT_SIGNAL_BIT(SIGPIPE) | PT_SIGNAL_BIT(SIGXFSZ));
}

void pt_os_restore_signals(uint64_t mask, pt_status result_of_writing) {
    pt_discard_signal_of(result_of_writing);
    PT_CALL(rt_sigprocmask, SIG_SETMASK, &mask, NULL, PT_SIGNAL_SET_SIZE);
}

enum { FREE, TAKEN, AWAITED };

pt_visit pt_os_enter(pt_host *host) {
    pt_visit visit = {host, hold_signals(~FAULTS)};
    unsigned expected = FREE;
    if (!atomic_compare_exchange_strong(&host->lock, &expected, TAKEN))
        while (atomic_exchange(&host->lock, AWAITED) != FREE)
            PT_CALL(futex, &host->lock, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
    host->lock_holder = pt_thread_pointer();
    return visit;
}

void pt_os_leave(const pt_visit *visit) {
    pt_host *host = visit->host;
    host->lock_holder = 0;
    if (atomic_exchange(&host->lock, FREE) == AWAITED)
        PT_CALL(futex, &host->lock, FUTEX_WAKE_PRIVATE, 1);
    pt_os_restore_signals(visit->signal_mask, PT_OK);
}

/*
 * The lock is not held across the fork: the handlers that run after this one may wait for a thread
 * that needs it, as OpenBLAS does when it joins its workers.
 */
static void before_fork(void) {
    pt_visit visit = pt_os_enter(&pt_own_host);
    pt_own_host.events->before_fork(pt_own_host.process);
    pt_os_leave(&visit);
}

static void in_child(void) {
    pt_host *host = &pt_own_host;
    bool interrupted = atomic_exchange(&host->lock, FREE) != FREE;
    pt_visit visit = pt_os_enter(host);
    host->process_number = pt_os_process_number();
    pt_restart_watch_in_child(host);
    host->events->in_child(host->process, interrupted);
    pt_os_leave(&visit);
}

pt_host *pt_os_attach(const pt_host_events *events, pt_process *process, bool is_program) {
    pt_host *host = &pt_own_host;
    host->events = events;
    host->process = process;
    host->process_number = pt_os_process_number();
    host->seccomp_mode = PT_CALL(prctl, PR_GET_SECCOMP);
    host->no_new_privileges = host->seccomp_mode ? PT_CALL(prctl, PR_GET_NO_NEW_PRIVS) : 0;
    int error_number = errno;
    pt_catch_faults(host);
    /* Another thread could unload a library while its handler runs in the parent. */
    pthread_atfork(is_program ? before_fork : NULL, NULL, in_child);
    errno = error_number;
    return host;
}

/* libc forgets a library's fork handlers by itself. */
void pt_os_detach(pt_host *host) {
    int error_number = errno;
    pt_stop_catching_faults(host);
    errno = error_number;
}

/*
 * A watched host is seen to install its filter. Otherwise the kernel is asked. In a container there
 * is a filter from the start, and only the step that must come before a second one shows.
 */
bool pt_os_is_sandboxed(pt_host *host) {
    if (!host->is_sandboxed)
        host->is_sandboxed =
            host->seccomp_mode ? PT_CALL(prctl, PR_GET_NO_NEW_PRIVS) != host->no_new_privileges
                               : PT_CALL(prctl, PR_GET_SECCOMP) != 0;
    return host->is_sandboxed;
}
