/* What the hooks do to keep SIGBUS deliverable. */
#include "os/unix/hooks/guard.h"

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

void pt_open_older_actions(const pt_host *host) {
    enum { MOST_SIGNALS = 128 }; /* FreeBSD's. libc refuses those that a system lacks */
    int error_number = errno;
    for (int number = 1; number <= MOST_SIGNALS; number++) {
        struct sigaction action;
        if (number == SIGBUS || host->set_action(number, NULL, &action) != 0)
            continue;
        pt_mask mask = *pt_mask_in(&action.sa_mask);
        *pt_mask_in(&action.sa_mask) = pt_open_mask(mask);
        if (*pt_mask_in(&action.sa_mask) != mask)
            host->set_action(number, &action, NULL);
    }
    errno = error_number;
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

static void add_and_remove(pt_mask added, pt_mask removed) {
    if (added)
        pt_change_mask(SIG_BLOCK, added);
    if (removed)
        pt_change_mask(SIG_UNBLOCK, removed);
}

pt_uncovered pt_uncover_bus_signal(pt_host *host) {
    /* A launcher installs a filter just before it executes, so no call is made without need. */
    if (host->is_sandboxed || host->has_sandboxed_child)
        return (pt_uncovered){0};
    pt_mask real = pt_has_opened_masks() ? pt_change_mask(SIG_BLOCK, 0) : 0;
    pt_mask as_set = pt_mask_as_set(real);
    pt_uncovered uncovered = {.added = as_set & ~real,
                              .removed = real & ~as_set,
                              .action = host->bus_action.sa_handler == SIG_IGN};
    if (uncovered.action && pt_has_started_threads())
        pt_report_unguarded("the program ignores SIGBUS, has threads, and executes another");
    if (uncovered.action)
        count_uncovering(host, true);
    add_and_remove(uncovered.added, uncovered.removed);
    return uncovered;
}

void pt_cover_bus_signal(pt_host *host, pt_uncovered uncovered) {
    add_and_remove(uncovered.removed, uncovered.added);
    if (uncovered.action)
        count_uncovering(host, false);
}
