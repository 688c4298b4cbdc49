/* Has the system report faults and forks. */
#include "os/unix/host_state.h"

#include <pthread.h>

/*
 * The lock is not held across the fork: the handlers that run after this one may wait for a thread
 * that needs it, as OpenBLAS does when it joins its workers.
 */
static void report_fork(pt_host *host, const void *unused) {
    (void)unused;
    host->events->before_fork(host->process);
    pt_watch_before_fork(host);
}

static void fork_prepare_handler(void) { pt_call_locked(&pt_own_host, report_fork, NULL); }

static void report_child(pt_host *host, const void *interrupted) {
    host->process_number = pt_os_process_number();
    host->walker_count = 0;
    pt_watch_in_child(host);
    if (host->events)
        host->events->in_child(host->process, *(const bool *)interrupted);
}

static void fork_child_handler(void) {
    bool interrupted = atomic_exchange(&pt_own_host.lock, 0) != 0;
    pt_call_locked(&pt_own_host, report_child, &interrupted);
}

static void pass_bare_fork(pt_host *host, const void *unused) {
    (void)unused;
    host->events->before_bare_fork(host->process);
}

void pt_report_bare_fork(void) { pt_call_each_locked(pass_bare_fork, NULL); }

pt_host *pt_os_attach(const pt_host_events *events, pt_process *process, bool is_program) {
    pt_host *host = &pt_own_host;
    host->events = events;
    host->process = process;
    host->is_program = is_program;
    host->process_number = pt_os_process_number();
    pt_prepare_host(host);
    int error_number = errno;
    pt_catch_faults(host);
    /* Another thread could unload a library while its handler runs in the parent. */
    pthread_atfork(is_program ? fork_prepare_handler : NULL, is_program ? pt_watch_in_parent : NULL,
                   fork_child_handler);
    errno = error_number;
    return host;
}

/* libc forgets a library's fork handlers by itself. */
void pt_os_detach(pt_host *host) {
    int error_number = errno;
    pt_stop_catching_faults(host);
    errno = error_number;
}
