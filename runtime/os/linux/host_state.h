/* How the hooks keep SIGBUS deliverable, while the host sees what it set. In bus_cover.c. */
#ifndef PT_OS_LINUX_HOST_STATE_H
#define PT_OS_LINUX_HOST_STATE_H

#include "os/elf/binary.h"
#include "os/unix/host_state.h"
#include "os/unix/masks.h"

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
    pt_mask added; /* to the thread's mask */
    pt_mask removed;
    bool action;
} pt_uncovered;

PT_INTERNAL pt_uncovered pt_uncover_bus_signal(pt_host *host);
PT_INTERNAL void pt_cover_bus_signal(pt_host *host, pt_uncovered uncovered);

/* A signal's action, as the kernel has it on the processors with hooks. */
typedef struct {
    pt_signal_handler *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint32_t mask[2];
} pt_kernel_action;

#endif
