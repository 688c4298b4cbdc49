/* The hooks that keep SIGBUS deliverable, while the host sees what it set. */
#ifndef PT_OS_UNIX_HOOKS_GUARD_H
#define PT_OS_UNIX_HOOKS_GUARD_H

#include "os/unix/hooks/hook.h"
#include "os/unix/host_state.h"
#include "os/unix/masks.h"

/* Reasons for pt_report_unguarded. */
#define PT_LACKS_HOOKS "the calls to libc cannot be watched"
#define PT_HAS_OLDER_THREAD "a thread that is older than the runtime may have SIGBUS blocked"

PT_INTERNAL void pt_list_signal_hooks(pt_hook_list *list);
PT_INTERNAL void pt_list_exec_hooks(pt_hook_list *list);

/* In signal_hooks.c. The sigaction that its hook calls; 0 if there is no such hook. */
PT_INTERNAL uintptr_t pt_real_sigaction(void);

/* The same for pthread_sigmask. */
PT_INTERNAL uintptr_t pt_real_sigmask(void);

/* Whether an action for this signal is to go to pt_swap_bus_action. */
PT_INTERNAL bool pt_is_kept_for_host(long number);

/* Whether sigprocmask takes this as its first argument. */
static inline bool pt_is_mask_change(long how) {
    return (int)how == SIG_BLOCK || (int)how == SIG_UNBLOCK || (int)how == SIG_SETMASK;
}

/* The handler for sigprocmask and its like. */
PT_INTERNAL long pt_guard_mask(uintptr_t real, long *arguments, int unused);

/* ---- bus_cover.c ---- */

/* Does sigaction(SIGBUS) for the host, whose handler then gets every fault that is not ours. */
PT_INTERNAL void pt_swap_bus_action(pt_host *host, const struct sigaction *action,
                                    struct sigaction *old);

/* Opens the masks of the handlers that the host set before there were hooks. */
PT_INTERNAL void pt_open_older_actions(const pt_host *host);

/*
 * A program that the host executes inherits its mask and the signals that it ignores. From the
 * first of these calls to the second, both are as the host set them.
 */
typedef struct {
    pt_mask added; /* to the thread's mask */
    pt_mask removed;
    bool action;
} pt_uncovered;

PT_INTERNAL pt_uncovered pt_uncover_bus_signal(pt_host *host);
PT_INTERNAL void pt_cover_bus_signal(pt_host *host, pt_uncovered uncovered);

#endif
