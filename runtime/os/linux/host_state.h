/* What Linux's files that deal with the host share. */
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

/* A signal's action, as the kernel has it on the processors with hooks. */
typedef struct {
    pt_signal_handler *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint32_t mask[2];
} pt_kernel_action;

#endif
