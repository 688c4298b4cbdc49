/*
 * Touching a mapped page that its file no longer has raises SIGBUS, and anybody can truncate a
 * profile. The handler here deals with those faults. Every other SIGBUS goes where it would have
 * gone without us: the handler has the flags and mask of the host's action, and calls or enacts it.
 */
#include "os/unix/host_state.h"

static void set_action(const pt_host *host, const struct sigaction *action, struct sigaction *old) {
    host->set_action(SIGBUS, action, old);
}

void pt_install_bus_handler(const pt_host *host) {
    struct sigaction action = host->bus_action;
    bool host_handles = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    action.sa_flags = SA_SIGINFO | (host_handles ? action.sa_flags & (int)~SA_RESETHAND
                                                 : SA_ONSTACK | SA_RESTART);
    action.sa_sigaction = host->bus_handler;
    set_action(host, &action, NULL);
}

static void pass_on(pt_host *host, siginfo_t *info, void *context) {
    struct sigaction action = host->bus_action;
    bool was_sent = pt_cause_of(info) == PT_BUS_WAS_SENT;
    bool is_blocked = pt_seems_blocked(context);
    if (is_blocked && was_sent) {
        pt_keep_pending(info, context);
        return;
    }
    if (action.sa_handler == SIG_IGN && was_sent)
        return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || is_blocked) {
        /* The signal comes again as it was, once this handler has returned. */
        set_action(host, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        pt_send_to_this_thread(info);
        return;
    }
    if (action.sa_flags & (int)SA_RESETHAND)
        host->bus_action.sa_handler = SIG_DFL;
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(SIGBUS, info, context);
    else
        action.sa_handler(SIGBUS);
}

static bool is_our_fault(pt_host *host, uintptr_t address) {
    if (host->lock_holder == pt_thread_pointer()) /* the runtime itself touched the file */
        return host->events->fault(host->process, address);
    pt_visit visit = pt_os_enter(host);
    bool handled = host->events->fault(host->process, address);
    pt_os_leave(&visit);
    return handled;
}

static void on_bus_error(int number, siginfo_t *info, void *context) {
    (void)number;
    for (pt_host *host = &pt_own_host; host; host = host->next_follower)
        if (pt_cause_of(info) == PT_BUS_LACKS_DATA && is_our_fault(host, (uintptr_t)info->si_addr))
            return;
    pass_on(&pt_own_host, info, context);
}

bool pt_is_bus_handler(const pt_host *host, pt_signal_handler *handler) {
    struct sigaction current;
    set_action(host, NULL, &current);
    return current.sa_sigaction == handler;
}

/* ---- Starting and stopping. The loader lets one library do either at a time. ---- */

static void follow_if_installed(pt_host *leader, void *newcomer) {
    pt_host *host = newcomer;
    if (!host->is_follower && leader->bus_handler && !leader->is_follower &&
        pt_is_bus_handler(leader, leader->bus_handler)) {
        host->is_follower = true;
        host->next_follower = leader->next_follower;
        leader->next_follower = host;
    }
}

void pt_catch_faults(pt_host *host) {
    set_action(host, NULL, &host->bus_action);
    if (!host->is_program)
        pt_for_each_host(follow_if_installed, host);
    host->bus_handler = on_bus_error;
    if (!host->is_follower)
        pt_install_bus_handler(host);
}

static void unlink_follower(pt_host *other, void *leaving) {
    const pt_host *host = leaving;
    if (other->next_follower == host)
        other->next_follower = host->next_follower;
}

void pt_stop_catching_faults(pt_host *host) {
    if (host->is_follower) {
        pt_for_each_host(unlink_follower, host);
        return;
    }
    pt_host *heir = host->next_follower;
    if (heir) {
        heir->is_follower = false;
        heir->bus_action = host->bus_action;
    }
    if (!pt_is_bus_handler(host, host->bus_handler))
        return;
    if (heir)
        pt_install_bus_handler(heir);
    else
        set_action(host, &host->bus_action, NULL);
}
