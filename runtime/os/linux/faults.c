/*
 * Touching a mapped page that its file no longer has raises SIGBUS, and anybody can truncate a
 * profile. The handler here deals with those faults. Every other SIGBUS goes where it would have
 * gone without us: the handler has the flags and mask of the host's action, and calls or enacts it.
 */
#include "os/linux/host_state.h"
#include "os/linux/system_call.h"

/* glibc's second name for it, which neither a sanitizer nor a test's mock stands in for. */
int __sigaction(int, const struct sigaction *, struct sigaction *) __attribute__((weak));

static void set_action(const struct sigaction *action, struct sigaction *old) {
    if (__sigaction)
        __sigaction(SIGBUS, action, old);
    else
        sigaction(SIGBUS, action, old);
}

static void install(const pt_host *host) {
    struct sigaction action = host->bus_action;
    bool host_handles = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    action.sa_flags = SA_SIGINFO | (host_handles ? action.sa_flags & (int)~SA_RESETHAND
                                                 : SA_ONSTACK | SA_RESTART);
    action.sa_sigaction = host->bus_handler;
    set_action(&action, NULL);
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
        set_action(&(struct sigaction){.sa_handler = SIG_DFL}, NULL);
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
    if (info->si_code != BUS_ADRERR || !is_our_fault(&pt_own_host, (uintptr_t)info->si_addr))
        pass_on(&pt_own_host, info, context);
}

void pt_catch_faults(pt_host *host) {
    host->bus_handler = on_bus_error;
    set_action(NULL, &host->bus_action);
    install(host);
}

void pt_swap_bus_action(pt_host *host, const struct sigaction *action, struct sigaction *old) {
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    struct sigaction previous;
    pt_visit visit = pt_os_enter(host);
    set_action(NULL, &previous);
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

static void take_out_of_chain(pt_host *other, void *leaving) {
    const pt_host *host = leaving;
    if (other->bus_handler && other->bus_action.sa_sigaction == host->bus_handler)
        other->bus_action = host->bus_action;
}

/* In a host without the runtime, each library has a handler, and passes signals to the last. */
void pt_stop_catching_faults(pt_host *host) {
    struct sigaction current;
    set_action(NULL, &current);
    if (current.sa_sigaction == host->bus_handler)
        set_action(&host->bus_action, NULL);
    else
        pt_for_each_host(take_out_of_chain, host);
}
