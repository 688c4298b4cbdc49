/*
 * Touching a mapped page that its file no longer has raises SIGBUS, and anybody can truncate a
 * profile. The handler here deals with those faults. Every other SIGBUS goes where it would have
 * gone without us: the handler has the flags and mask of the host's action, and calls or enacts it.
 */
#include "os/unix/host_state.h"
#include "os/unix/masks.h"

#include <time.h>

static void set_action(const pt_host *host, const struct sigaction *action, struct sigaction *old) {
    host->set_action(SIGBUS, action, old);
}

/* What the host wants blocked while its handler runs. */
static pt_mask mask_for_handler(struct sigaction *action) {
    return *pt_mask_in(&action->sa_mask) | (action->sa_flags & SA_NODEFER ? 0 : PT_BUS);
}

/*
 * The host's handler counts too, and so does any other that interrupts it or ours. pass_on adds the
 * stand-in later, once it has seen whether that was blocked already.
 */
static void open_bus_action(const pt_host *host, struct sigaction *action, bool host_handles) {
    if (host_handles && !host->watch)
        return;
    *pt_mask_in(&action->sa_mask) &= host_handles ? ~(PT_BUS | PT_STAND_IN) : 0;
    action->sa_flags |= SA_NODEFER;
}

/* Whether the host takes SIGBUS for blocked. A fault then ends it, so a guess will not do there. */
static bool seems_blocked(pt_mask saved, bool was_sent) {
    if (!pt_own_host.watch || !was_sent)
        return pt_own_host.watch && pt_surely_blocks_bus(saved);
    /*
     * In a wait such as sigsuspend, the saved mask is the one from before, and only the present one
     * shows the wait's. If the saved one really has SIGBUS, the wait must have let it through.
     */
    return !(saved & PT_BUS) && pt_mask_as_set(saved) & PT_BUS &&
           pt_mask_as_set(pt_change_mask(SIG_BLOCK, 0)) & PT_BUS;
}

void pt_install_bus_handler(const pt_host *host) {
    struct sigaction action = host->bus_action;
    bool host_handles = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    action.sa_flags = SA_SIGINFO | (host_handles ? action.sa_flags & (int)~SA_RESETHAND
                                                 : SA_ONSTACK | SA_RESTART);
    action.sa_sigaction = host->bus_handler;
    open_bus_action(host, &action, host_handles);
    set_action(host, &action, NULL);
}

/* Gives the host's handler, if that is to be called. */
static __attribute__((noinline)) pt_signal_handler *pass_on(pt_host *host, siginfo_t *info,
                                                            void *context) {
    struct sigaction action = host->bus_action;
    /* A fault that is taken for a sent signal just comes again. */
    bool was_sent = pt_cause_of(info) == PT_BUS_WAS_SENT || pt_cause_of(info) == PT_BUS_UNKNOWN;
    pt_any_u32 *saved = pt_mask_of_context(context);
    bool is_blocked = seems_blocked(*saved, was_sent);
    if (is_blocked && was_sent) {
        pt_report_unguarded("the program was sent a SIGBUS that it blocks");
        *saved = pt_mask_as_set(*saved);
        pt_keep_pending(info);
        return NULL;
    }
    if (action.sa_handler == SIG_IGN && was_sent)
        return NULL;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || is_blocked) {
        /* The signal comes again as it was, once this handler has returned. */
        set_action(host, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        *saved &= ~PT_BUS;
        pt_send_to_this_thread(info);
        return NULL;
    }
    if (action.sa_flags & (int)SA_RESETHAND)
        host->bus_action.sa_handler = SIG_DFL;
    if (host->watch && !host->is_sandboxed)
        pt_change_mask(SIG_BLOCK, pt_open_mask(mask_for_handler(&action)));
    return action.sa_sigaction;
}

static bool survive_fault(pt_host *host, uintptr_t address) {
    pt_visit visit = pt_os_enter(host);
    bool handled = host->events->fault(host->process, address);
    pt_os_leave(&visit);
    return handled;
}

static bool holds_lock(const pt_host *host) { return host->lock_holder == pt_thread_pointer(); }

/* If the runtime itself has touched the file, no second lock is waited for. */
static __attribute__((noinline)) bool is_our_fault(uintptr_t address) {
    bool handled = false;
    pt_own_host.walker_count++;
    for (pt_host *host = &pt_own_host; host && !handled; host = host->next_follower)
        handled = host->events && holds_lock(host) && host->events->fault(host->process, address);
    for (pt_host *host = &pt_own_host; host && !handled; host = host->next_follower)
        handled = host->events && !holds_lock(host) && survive_fault(host, address);
    pt_own_host.walker_count--;
    return handled;
}

/* The host's handler is called last, so that this frame is not in its way. */
static void on_bus_error(int number, siginfo_t *info, void *context) {
    pt_bus_cause cause = pt_cause_of(info);
    if ((cause == PT_BUS_LACKS_DATA || cause == PT_BUS_UNKNOWN) &&
        is_our_fault((uintptr_t)info->si_addr))
        return;
    pt_signal_handler *handler = pass_on(&pt_own_host, info, context);
    if (handler) /* one without SA_SIGINFO ignores the last two, as it does the kernel's */
        handler(number, info, context);
}

void pt_call_each_locked(pt_locked_function *function, const void *context) {
    pt_own_host.walker_count++;
    for (pt_host *host = &pt_own_host; host; host = host->next_follower)
        if (host->events && !holds_lock(host))
            pt_call_locked(host, function, context);
    pt_own_host.walker_count--;
}

static void pass_unguarded(pt_host *host, const void *reason) {
    host->events->unguarded(host->process, reason);
}

void pt_report_unguarded(const char *reason) {
    /* A child of vfork runs in its parent's memory, and one of a bare fork in its files. */
    if (pt_os_process_number() != pt_own_host.process_number)
        return;
    pt_own_host.unguarded = reason;
    pt_call_each_locked(pass_unguarded, reason);
}

bool pt_is_bus_handler(const pt_host *host, pt_signal_handler *handler) {
    struct sigaction current;
    set_action(host, NULL, &current);
    return current.sa_sigaction == handler;
}

/* ---- Starting and stopping. The loader lets one library do either at a time. ---- */

static void follow(pt_host *leader, pt_host *host) {
    host->is_follower = true;
    host->unguarded = leader->unguarded;
    host->next_follower = leader->next_follower;
    leader->next_follower = host;
}

static void follow_if_installed(pt_host *leader, void *newcomer) {
    pt_host *host = newcomer;
    if (!host->is_follower && leader->bus_handler && !leader->is_follower &&
        pt_is_bus_handler(leader, leader->bus_handler))
        follow(leader, host);
}

void pt_catch_faults(pt_host *host) {
    set_action(host, NULL, &host->bus_action);
    if (host->resident)
        follow(host->resident, host);
    else if (!host->is_program)
        pt_for_each_host(follow_if_installed, host);
    host->bus_handler = on_bus_error;
    if (!host->is_follower)
        pt_install_bus_handler(host);
    if (host->unguarded && host->events)
        host->events->unguarded(host->process, host->unguarded);
}

static void unlink_follower(pt_host *other, void *leaving) {
    const pt_host *host = leaving;
    if (other->next_follower == host)
        other->next_follower = host->next_follower;
}

/* A walk is short, unless a handler of the host's has jumped out of it. */
static void wait_for_walkers(pt_host *other, void *unused) {
    (void)unused;
    enum { MOST_MILLISECONDS = 1000 };
    for (unsigned waited = 0; other->walker_count && waited < MOST_MILLISECONDS; waited++)
        PT_CALL(nanosleep, &(PT_CALL_TIME){.tv_nsec = 1000000}, NULL);
}

static void visit_others(pt_host *host, void (*visit)(pt_host *other, void *leaving)) {
    if (host->resident)
        visit(host->resident, host);
    pt_for_each_host(visit, host);
}

void pt_stop_catching_faults(pt_host *host) {
    if (host->is_follower) {
        visit_others(host, unlink_follower);
        visit_others(host, wait_for_walkers);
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
