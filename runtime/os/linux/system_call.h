/*
 * The runtime calls the kernel itself. libc's wrappers set errno, are cancellation points, and may
 * be replaced by a test's mocks or watched by a sanitizer.
 */
#ifndef PT_OS_LINUX_SYSTEM_CALL_H
#define PT_OS_LINUX_SYSTEM_CALL_H

#include "os/os.h"

#include <sys/syscall.h>

_Static_assert(sizeof(long) == 8, "the calls are written for the kernel's 64-bit interface");

/* Returns the kernel's result, in which -4095 to -1 are errors. */
PT_INTERNAL long pt_system_call(long number, long a, long b, long c, long d, long e, long f);

/* Takes the call's name and up to six arguments of any type. */
#define PT_CALL(...) PT_CALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define PT_CALL_PADDED(name, a, b, c, d, e, f, ...)                                                \
    pt_system_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* All that the runtime makes once the host has a seccomp filter. The tests hold it to this list. */
#define PT_OWN_SYSTEM_CALLS                                                                        \
    SYS_clock_gettime, SYS_close, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fcntl, SYS_fstat,      \
        SYS_fstatfs, SYS_ftruncate, SYS_futex, SYS_getcwd, SYS_getdents64, SYS_getpid,             \
        SYS_getppid, SYS_gettid, SYS_kill, SYS_madvise, SYS_mkdirat, SYS_mmap, SYS_mprotect,       \
        SYS_mremap, SYS_munmap, SYS_nanosleep, SYS_newfstatat, SYS_openat, SYS_prctl, SYS_pread64, \
        SYS_pwrite64, SYS_read, SYS_readlinkat, SYS_renameat, SYS_rt_sigaction,                    \
        SYS_rt_sigprocmask, SYS_rt_sigqueueinfo, SYS_rt_sigreturn, SYS_rt_sigtimedwait,            \
        SYS_rt_tgsigqueueinfo, SYS_sched_yield, SYS_tgkill, SYS_uname, SYS_unlinkat, SYS_write

static inline pt_status pt_status_of(long result) {
    return result < 0 && result > -4096 ? (pt_status)-result : PT_OK;
}

/* From glibc 2.32 on. */
extern char __libc_single_threaded __attribute__((weak));

/* As getauxval, but keeps errno. */
PT_INTERNAL uintptr_t pt_auxiliary_value(unsigned long type);

/* The decimal number with which a text from /proc begins; 0 if there is none. */
static inline uint64_t pt_leading_number(const char *text) {
    uint64_t number = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        number = 10 * number + (uint64_t)(*text - '0');
    return number;
}

/* In process.c. When the process that a file in /proc describes began; 0 if unknown. */
PT_INTERNAL uint64_t pt_start_time_in(const char *stat_path);

/* Sets of signals, as the kernel has them. */
#define PT_SIGNAL_BIT(number) (UINT64_C(1) << ((number) - 1))
enum { PT_SIGNAL_SET_SIZE = 8 };

/* Takes back the signal that a write with this result raised. It must be blocked. */
PT_INTERNAL void pt_discard_signal_of(pt_status status);

#endif
