/* How the hooks keep SIGBUS deliverable, while the host sees what it set. In bus_cover.c. */
#ifndef PT_OS_LINUX_HOST_STATE_H
#define PT_OS_LINUX_HOST_STATE_H

#include "os/elf/binary.h"
#include "os/unix/host_state.h"

#ifdef __GLIBC__
#define PT_IS_GLIBC true
#else
#define PT_IS_GLIBC false
#endif

/* Does sigaction(SIGBUS) for the host, whose handler then gets every fault that is not ours. */
PT_INTERNAL void pt_swap_bus_action(pt_host *host, const struct sigaction *action,
                                    struct sigaction *old);

/*
 * A program that the host executes inherits its mask and the signals that it ignores. From the
 * first of these calls to the second, both are as the host set them.
 */
typedef struct {
    bool mask;
    bool action;
} pt_uncovered;

PT_INTERNAL pt_uncovered pt_uncover_bus_signal(pt_host *host);
PT_INTERNAL void pt_cover_bus_signal(pt_host *host, pt_uncovered uncovered);

/* Applies the rule below to the calling thread's mask. */
PT_INTERNAL void pt_open_thread_to_faults(void);

/*
 * The kernel kills a thread that faults with the signal blocked, and many programs block all
 * signals in their workers. So SIGBUS is left out of any mask that has the other signals of faults
 * too. Those then stand for it: when the host reads the mask, and when a SIGBUS is not ours.
 */
#define PT_OTHER_FAULTS (PT_SIGNAL_BIT(SIGSEGV) | PT_SIGNAL_BIT(SIGILL) | PT_SIGNAL_BIT(SIGFPE))

static inline pt_any_u64 *pt_signals_in(sigset_t *set) { return (pt_any_u64 *)set; }
static inline bool pt_blocks_faults(uint64_t mask) { return !(~mask & PT_OTHER_FAULTS); }

static inline void pt_open_mask_to_faults(pt_any_u64 *mask) {
    if (!pt_blocks_faults(*mask))
        return;
    *mask &= ~PT_SIGNAL_BIT(SIGBUS);
    pt_own_host.has_opened_mask = true;
}

static inline void pt_show_mask_as_set(pt_any_u64 *mask) {
    *mask |= pt_blocks_faults(*mask) ? PT_SIGNAL_BIT(SIGBUS) : 0;
}

#endif
