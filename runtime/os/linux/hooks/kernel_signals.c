/* The hooks for masks and actions that have the kernel's own form. */
#include "os/linux/hooks/hooks.h"

#include <string.h>

/* A wait can last or be cancelled, so its hook keeps no frame, and the opened mask is kept here. */
const void *pt_opened_for_wait(const void *set) {
    enum { MOST_KEPT = 64, SPARE = sizeof(sigset_t) / 8 }; /* libc reads a whole sigset_t */
    PT_LARGE static _Alignas(8) _Atomic uint64_t kept[MOST_KEPT + SPARE];
    uint64_t mask = set ? *(const pt_any_u64 *)set : 0;
    *pt_mask_in(&mask) = pt_open_mask((pt_mask)mask);
    if (!set || mask == *(const pt_any_u64 *)set)
        return set;
    for (size_t i = 0; i < MOST_KEPT; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&kept[i], &found, mask) || found == mask)
            return &kept[i];
    }
    pt_report_unguarded("the program waits with too many masks that block SIGBUS");
    return set;
}

/* ---- Calls through `syscall` ---- */

static uintptr_t real_syscall;

/* Callers may count on EFAULT. The kernel reads a mask before it refuses a request like this. */
static bool is_readable(long address) {
    return PT_CALL(rt_sigprocmask, -1, address, NULL, PT_SIGNAL_SET_SIZE) != -EFAULT;
}

static long call_kernel(long number, long a, long b, long c) {
    return ((long (*)(long, ...))real_syscall)(number, a, b, c, (long)PT_SIGNAL_SET_SIZE);
}

static long set_kernels_mask(long how, const sigset_t *set, sigset_t *old) {
    return call_kernel(SYS_rt_sigprocmask, how, (long)set, (long)old);
}

static long guard_kernels_mask(long number, long how, const uint64_t *set, uint64_t *old) {
    (void)number;
    sigset_t whole = {0};
    *(pt_any_u64 *)&whole = set ? *set : 0;
    return pt_guard_mask((uintptr_t)set_kernels_mask,
                         (long[6]){how, set ? (long)&whole : 0, (long)old}, 0);
}

static long guard_kernels_action(long number, long signal, const pt_kernel_action *action,
                                 pt_kernel_action *old) {
    pt_kernel_action opened = action ? *action : (pt_kernel_action){0};
    if (!pt_is_kept_for_host(signal)) {
        opened.mask[0] = pt_open_mask(opened.mask[0]);
        long result = call_kernel(number, signal, action ? (long)&opened : 0, (long)old);
        if (result == 0 && old)
            old->mask[0] = pt_mask_as_set(old->mask[0]);
        return result;
    }
    struct sigaction whole = {.sa_sigaction = opened.handler,
                              .sa_flags = (int)opened.flags,
                              .sa_restorer = opened.restorer};
    memcpy(&whole.sa_mask, opened.mask, sizeof opened.mask);
    pt_swap_bus_action(&pt_own_host, action ? &whole : NULL, &whole);
    if (old) {
        *old = (pt_kernel_action){
            whole.sa_sigaction, (unsigned)whole.sa_flags, whole.sa_restorer, {0}};
        memcpy(old->mask, &whole.sa_mask, sizeof old->mask);
    }
    return 0;
}

uintptr_t pt_guard_system_call(uintptr_t real, const unsigned long *arguments) {
    long number = (int)arguments[0];
    bool is_mask =
        number == SYS_rt_sigprocmask && (!arguments[2] || pt_is_mask_change((long)arguments[1]));
    if ((!is_mask && number != SYS_rt_sigaction) || arguments[4] != PT_SIGNAL_SET_SIZE ||
        (!pt_own_host.is_sandboxed && arguments[2] && !is_readable((long)arguments[2])))
        return real;
    real_syscall = real;
    return is_mask ? (uintptr_t)guard_kernels_mask : (uintptr_t)guard_kernels_action;
}
