/* Signal masks that let SIGBUS through, while the host sees what it set. Safe in handlers. */
#ifndef PT_OS_UNIX_MASKS_H
#define PT_OS_UNIX_MASKS_H

#include "os/os.h"

#include <signal.h>

/* The first 32 signals, which are all that matter here. */
typedef uint32_t pt_mask;

#define PT_BUS ((pt_mask)PT_SIGNAL_BIT(SIGBUS))
#ifdef SIGSTKFLT
#define PT_STAND_IN ((pt_mask)PT_SIGNAL_BIT(SIGSTKFLT))
#else
#define PT_STAND_IN ((pt_mask)PT_SIGNAL_BIT(SIGEMT))
#endif

static inline pt_any_u32 *pt_mask_in(void *set) { return set; }

static inline pt_any_u32 *pt_mask_of_context(void *context) {
    return pt_mask_in(&((ucontext_t *)context)->uc_sigmask);
}

/* Each takes a mask of the host's and gives the kernel's. The second is for the calling thread. */
PT_INTERNAL pt_mask pt_open_mask(pt_mask mask);
PT_INTERNAL pt_mask pt_open_own_mask(pt_mask mask);

/* The other way. If masks that differ only in SIGBUS are in use, the answer can be a stale one. */
PT_INTERNAL pt_mask pt_mask_as_set(pt_mask real);
PT_INTERNAL bool pt_surely_blocks_bus(pt_mask real);

/* Until then, every mask is as the host set it. */
PT_INTERNAL bool pt_has_opened_masks(void);

/* Prepares the host's signals for sigprocmask. Gives the bits to flip in the old mask from that. */
PT_INTERNAL pt_mask pt_open_mask_change(int how, pt_mask *signals);

/* For masks that were set past the hooks: one that the thread is about to get, and its own. */
PT_INTERNAL void pt_open_saved_mask(sigset_t *set);
PT_INTERNAL void pt_open_thread_to_faults(void);

/* Blocks or unblocks signals past any hook, and gives the old mask. Each back end defines it. */
PT_INTERNAL pt_mask pt_change_mask(int how, pt_mask signals);

#endif
