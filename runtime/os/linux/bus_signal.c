/* Linux's part in handling SIGBUS. */
#include "os/linux/host_state.h"

pt_bus_cause pt_cause_of(const siginfo_t *info) {
    if (info->si_code <= 0 || info->si_code == BUS_MCEERR_AO)
        return PT_BUS_WAS_SENT;
    return info->si_code == BUS_ADRERR ? PT_BUS_LACKS_DATA : PT_BUS_OTHER_FAULT;
}

void pt_send_to_this_thread(siginfo_t *info) {
    /* qemu would take the code of a fault for a crash of its own. */
    if (info->si_code > 0 && pt_own_host.seccomp_mode < 0 && pt_is_under_qemu())
        info->si_code = SI_QUEUE;
    pt_change_mask(SIG_BLOCK, PT_BUS);
    PT_CALL(rt_tgsigqueueinfo, PT_CALL(getpid), PT_CALL(gettid), SIGBUS, info);
}

void pt_keep_pending(siginfo_t *info) {
    if (info->si_code == SI_TKILL) {
        pt_send_to_this_thread(info);
        return;
    }
    pt_change_mask(SIG_BLOCK, PT_BUS);
    if (PT_CALL(rt_sigqueueinfo, PT_CALL(getpid), SIGBUS, info) != 0)
        PT_CALL(kill, PT_CALL(getpid), SIGBUS);
}
