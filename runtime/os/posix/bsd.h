/* What macOS and FreeBSD have in common. */
#ifndef PT_OS_POSIX_BSD_H
#define PT_OS_POSIX_BSD_H

#include "os/unix/calls.h"

#include <sys/types.h>

#include <sys/sysctl.h>

/* libc fills it with random bytes from the kernel. */
extern long __stack_chk_guard[8];

static inline bool pt_ask_kernel(const char *name, void *answer, size_t size) {
    return !PT_CALL(sysctlbyname, name, answer, &size, NULL, 0);
}

#endif
