/* Linux's part in handling SIGBUS. */
#include "os/linux/host_state.h"

pt_bus_cause pt_cause_of(const siginfo_t *info) {
    if (info->si_code <= 0 || info->si_code == BUS_MCEERR_AO)
        return PT_BUS_WAS_SENT;
    return info->si_code == BUS_ADRERR ? PT_BUS_LACKS_DATA : PT_BUS_OTHER_FAULT;
}

/* The host's handler counts too, and so does any other that interrupts it or ours. */
void pt_open_bus_action(const pt_host *host, struct sigaction *action, bool host_handles) {
    if (host_handles && !host->watch)
        return;
    pt_any_u32 *mask = pt_mask_in(&action->sa_mask);
    bool defers = !(action->sa_flags & SA_NODEFER);
    *mask = host_handles ? pt_open_mask(*mask | (defers ? (pt_mask)PT_SIGNAL_BIT(SIGBUS) : 0)) : 0;
    action->sa_flags |= SA_NODEFER;
}

static pt_any_u32 *interrupted_mask(void *context) {
    return pt_mask_in(&((ucontext_t *)context)->uc_sigmask);
}

/* A fault that seems blocked ends the program, so a guess will not do for that. */
bool pt_seems_blocked(void *context, bool was_sent) {
    pt_mask real = *interrupted_mask(context);
    return pt_own_host.watch &&
           (was_sent ? pt_mask_as_set(real) & PT_SIGNAL_BIT(SIGBUS) : pt_surely_blocks_bus(real));
}

void pt_send_to_this_thread(siginfo_t *info) {
    /* qemu would take the code of a fault for a crash of its own. */
    if (info->si_code > 0 && pt_own_host.seccomp_mode < 0 && pt_is_under_qemu())
        info->si_code = SI_QUEUE;
    pt_change_mask(SIG_BLOCK, PT_SIGNAL_BIT(SIGBUS));
    PT_CALL(rt_tgsigqueueinfo, PT_CALL(getpid), PT_CALL(gettid), SIGBUS, info);
}

void pt_keep_pending(siginfo_t *info, void *context) {
    *interrupted_mask(context) |= PT_SIGNAL_BIT(SIGBUS);
    if (info->si_code == SI_TKILL) {
        pt_send_to_this_thread(info);
        return;
    }
    pt_change_mask(SIG_BLOCK, PT_SIGNAL_BIT(SIGBUS));
    if (PT_CALL(rt_sigqueueinfo, PT_CALL(getpid), SIGBUS, info) != 0)
        PT_CALL(kill, PT_CALL(getpid), SIGBUS);
}
