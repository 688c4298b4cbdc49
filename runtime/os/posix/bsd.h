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

/* Leaves the kinfo_proc as it is on failure. */
static inline void pt_describe_own_process(void *description, size_t size) {
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()};
    PT_CALL(sysctl, name, sizeof name / sizeof name[0], description, &size, NULL, 0);
}

static inline uint64_t pt_microseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

#endif
