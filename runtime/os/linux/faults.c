/*
 * Touching a mapped page that its file no longer has raises SIGBUS, and anybody can truncate a
 * profile. The handler here deals with those faults. Every other SIGBUS goes where it would have
 * gone without us: the handler has the flags and mask of the host's action, and calls or enacts it.
 */
#include "os/linux/host_state.h"
#include "os/linux/system_call.h"

/* glibc's second name for it, which neither a sanitizer nor a test's mock stands in for. */
int __sigaction(int, const struct sigaction *, struct sigaction *) __attribute__((weak));

static void set_action(const pt_host *host, const struct sigaction *action, struct sigaction *old) {
    host->set_action(SIGBUS, action, old);
}

static void install(const pt_host *host) {
    struct sigaction action = host->bus_action;
    bool host_handles = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    action.sa_flags = SA_SIGINFO | (host_handles ? action.sa_flags & (int)~SA_RESETHAND
                                                 : SA_ONSTACK | SA_RESTART);
    action.sa_sigaction = host->bus_handler;
    set_action(host, &action, NULL);
}

static void send_to_this_thread(siginfo_t *info) {
    PT_CALL(rt_tgsigqueueinfo, PT_CALL(getpid), PT_CALL(gettid), SIGBUS, info);
}

static void pass_on(pt_host *host, siginfo_t *info, void *context) {
    struct sigaction action = host->bus_action;
    bool was_sent = info->si_code <= 0 || info->si_code == BUS_MCEERR_AO;
    pt_any_u64 *mask = pt_signals_in(&((ucontext_t *)context)->uc_sigmask);
    if (pt_blocks_faults(*mask) && was_sent) { /* the host has it blocked, so it is to be pending */
        *mask |= PT_SIGNAL_BIT(SIGBUS);
        PT_CALL(rt_sigprocmask, SIG_BLOCK, mask, NULL, PT_SIGNAL_SET_SIZE);
        if (info->si_code == SI_TKILL)
            send_to_this_thread(info);
        else if (PT_CALL(rt_sigqueueinfo, PT_CALL(getpid), SIGBUS, info) != 0)
            PT_CALL(kill, PT_CALL(getpid), SIGBUS);
        return;
    }
    if (action.sa_handler == SIG_IGN && was_sent)
        return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || pt_blocks_faults(*mask)) {
        /* The signal comes again as it was, once this handler has returned. */
        set_action(host, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        send_to_this_thread(info);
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
        if (info->si_code == BUS_ADRERR && is_our_fault(host, (uintptr_t)info->si_addr))
            return;
    pass_on(&pt_own_host, info, context);
}

static bool is_in_force(const pt_host *host, pt_signal_handler *handler) {
    struct sigaction current;
    set_action(host, NULL, &current);
    return current.sa_sigaction == handler;
}

/* ---- Starting and stopping. The loader lets one library do either at a time. ---- */

static void follow_if_installed(pt_host *leader, void *newcomer) {
    pt_host *host = newcomer;
    if (!host->is_follower && leader->bus_handler && !leader->is_follower &&
        is_in_force(leader, leader->bus_handler)) {
        host->is_follower = true;
        host->next_follower = leader->next_follower;
        leader->next_follower = host;
    }
}

void pt_catch_faults(pt_host *host) {
    host->set_action = __sigaction ? __sigaction : sigaction;
    set_action(host, NULL, &host->bus_action);
    if (!host->is_program)
        pt_for_each_host(follow_if_installed, host);
    host->bus_handler = on_bus_error;
    if (!host->is_follower)
        install(host);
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
    if (!is_in_force(host, host->bus_handler))
        return;
    if (heir)
        install(heir);
    else
        set_action(host, &host->bus_action, NULL);
}

/* ---- For the hooks ---- */

void pt_swap_bus_action(pt_host *host, const struct sigaction *action, struct sigaction *old) {
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    struct sigaction previous;
    pt_visit visit = pt_os_enter(host);
    set_action(host, NULL, &previous);
    if (previous.sa_sigaction == host->bus_handler) /* or else the host has gone around us */
        previous = host->bus_action;
    if (action) {
        if (wanted.sa_sigaction != host->bus_handler)
            host->bus_action = wanted;
        install(host);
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
    if (begins && is_in_force(host, host->bus_handler))
        set_action(host, &ignoring, NULL);
    else if (!begins && is_parent && !host->uncover_count &&
             is_in_force(host, ignoring.sa_sigaction))
        install(host);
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
