/* Linux's part in handling SIGBUS. */
#include "os/linux/host_state.h"

pt_bus_cause pt_cause_of(const siginfo_t *info) {
    if (info->si_code <= 0 || info->si_code == BUS_MCEERR_AO)
        return PT_BUS_WAS_SENT;
    return info->si_code == BUS_ADRERR ? PT_BUS_LACKS_DATA : PT_BUS_OTHER_FAULT;
}

static pt_any_u64 *mask_in(void *context) {
    return pt_signals_in(&((ucontext_t *)context)->uc_sigmask);
}

bool pt_seems_blocked(void *context) { return pt_blocks_faults(*mask_in(context)); }

void pt_send_to_this_thread(siginfo_t *info) {
    /* qemu would take the code of a fault for a crash of its own. */
    if (info->si_code > 0 && pt_own_host.seccomp_mode < 0 && pt_is_under_qemu())
        info->si_code = SI_QUEUE;
    PT_CALL(rt_tgsigqueueinfo, PT_CALL(getpid), PT_CALL(gettid), SIGBUS, info);
}

void pt_keep_pending(siginfo_t *info, void *context) {
    *mask_in(context) |= PT_SIGNAL_BIT(SIGBUS);
    PT_CALL(rt_sigprocmask, SIG_BLOCK, mask_in(context), NULL, PT_SIGNAL_SET_SIZE);
    if (info->si_code == SI_TKILL)
        pt_send_to_this_thread(info);
    else if (PT_CALL(rt_sigqueueinfo, PT_CALL(getpid), SIGBUS, info) != 0)
        PT_CALL(kill, PT_CALL(getpid), SIGBUS);
}
