/* What the hooks do to keep SIGBUS deliverable. */
#include "os/linux/host_state.h"

void pt_swap_bus_action(pt_host *host, const struct sigaction *action, struct sigaction *old) {
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    struct sigaction previous;
    pt_visit visit = pt_os_enter(host);
    host->set_action(SIGBUS, NULL, &previous);
    if (previous.sa_sigaction == host->bus_handler) /* or else the host has gone around us */
        previous = host->bus_action;
    if (action) {
        if (wanted.sa_sigaction != host->bus_handler)
            host->bus_action = wanted;
        pt_install_bus_handler(host);
    }
    pt_os_leave(&visit);
    if (old)
        *old = previous;
}

static uint64_t change_mask(int how, uint64_t signals) {
    uint64_t old = 0;
    PT_CALL(rt_sigprocmask, how, &signals, &old, PT_SIGNAL_SET_SIZE);
    return old;
}

void pt_open_thread_to_faults(void) {
    uint64_t mask = change_mask(SIG_BLOCK, 0);
    uint64_t opened = mask;
    pt_open_mask_to_faults(&opened);
    if (opened != mask)
        change_mask(SIG_UNBLOCK, PT_SIGNAL_BIT(SIGBUS));
}

/* A child of vfork has signal actions of its own, but must leave its parent's memory alone. */
static void count_uncovering(pt_host *host, bool begins) {
    bool is_parent = pt_os_process_number() == host->process_number;
    pt_visit visit = is_parent ? pt_os_enter(host) : (pt_visit){0};
    if (is_parent)
        host->uncover_count += begins ? 1 : (unsigned)-1;
    const struct sigaction ignoring = {.sa_handler = SIG_IGN};
    if (begins && pt_is_bus_handler(host, host->bus_handler))
        host->set_action(SIGBUS, &ignoring, NULL);
    else if (!begins && is_parent && !host->uncover_count &&
             pt_is_bus_handler(host, ignoring.sa_sigaction))
        pt_install_bus_handler(host);
    if (is_parent)
        pt_os_leave(&visit);
}

pt_uncovered pt_uncover_bus_signal(pt_host *host) {
    /* A launcher installs a filter just before it executes, so no call is made without need. */
    bool may_call = !host->is_sandboxed && !host->has_sandboxed_child;
    pt_uncovered uncovered = {.mask = may_call && host->has_opened_mask &&
                                      pt_blocks_faults(change_mask(SIG_BLOCK, 0)),
                              .action = may_call && host->bus_action.sa_handler == SIG_IGN};
    if (uncovered.action)
        count_uncovering(host, true);
    if (uncovered.mask)
        change_mask(SIG_BLOCK, PT_SIGNAL_BIT(SIGBUS));
    return uncovered;
}

void pt_cover_bus_signal(pt_host *host, pt_uncovered uncovered) {
    if (uncovered.mask)
        change_mask(SIG_UNBLOCK, PT_SIGNAL_BIT(SIGBUS));
    if (uncovered.action)
        count_uncovering(host, false);
}
