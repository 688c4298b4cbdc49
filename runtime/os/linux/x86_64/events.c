/* Tells the runtime when counters cannot be private: for good, or during a dlopen or a fork. */
#include "os/linux/hooks/watch.h"

bool pt_is_early_child(void) {
    bool is_child = pt_own_watch.fork_count && pt_os_process_number() != pt_own_host.process_number;
    if (is_child)
        pt_own_watch.has_missed_hazard = true;
    return is_child;
}

typedef struct {
    const pt_binary *culprit;
    const char *reason;
} hazard_report;

static void pass_hazard(pt_host *host, const void *context) {
    const hazard_report *found = context;
    host->events->hazard(host->process, found->culprit, found->reason);
}

void pt_report_hazard(const pt_binary *culprit, const char *reason) {
    if (pt_is_watching())
        pt_call_locked(&pt_own_host, pass_hazard, &(hazard_report){culprit, reason});
}

bool pt_os_is_paused(const pt_host *host) {
    return host->watch && (host->watch->load_count || host->watch->fork_count);
}

void pt_pause(pt_host *host, const void *count) {
    ++*(atomic_uint *)count;
    if (host->watch->is_active)
        host->events->pause(host->process, count == &host->watch->fork_count);
}

void pt_resume(pt_host *host, const void *count) {
    --*(atomic_uint *)count;
    if (host->watch->is_active && !pt_os_is_paused(host))
        host->events->resume(host->process);
}

/* An early handler runs in the child before ours, while the child has its parent's counters. */
void pt_watch_before_fork(pt_host *host) {
    if (host->watch && host->watch->has_early_fork_handlers)
        pt_pause(host, &host->watch->fork_count);
}

void pt_watch_in_parent(void) {
    if (pt_own_watch.has_early_fork_handlers && pt_own_watch.fork_count)
        pt_call_locked(&pt_own_host, pt_resume, &pt_own_watch.fork_count);
}
