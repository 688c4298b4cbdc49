/*
 * The runtime calls the kernel itself. libc's wrappers set errno, are cancellation points, and may
 * be replaced by a test's mocks or watched by a sanitizer.
 */
#ifndef PT_OS_LINUX_SYSTEM_CALL_H
#define PT_OS_LINUX_SYSTEM_CALL_H

#include "os/unix/results.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#ifdef __i386__
#include "os/linux/i386/numbers.h"
#else
_Static_assert(sizeof(long) == 8, "of the 32-bit processors, only i386 is supported");
#endif

#if !defined(__GLIBC__) && !defined(__BIONIC__) /* musl has no macro of its own */
#define PT_MUSL
#define SYS_pread SYS_pread64 /* its macros turn these two names into the plain ones */
#define SYS_pwrite SYS_pwrite64
#endif

#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
#define PT_HAS_HOOKS
#endif

/* Older headers lack the first. Only x86 has the others, and no call has a negative number. */
#ifndef SYS_clone3
#define SYS_clone3 435
#endif
#ifndef SYS_fork
#define SYS_fork (-100)
#endif
#ifndef SYS_arch_prctl
#define SYS_arch_prctl (-101)
#endif
#ifndef SYS_modify_ldt
#define SYS_modify_ldt (-102)
#endif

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
        SYS_rt_tgsigqueueinfo, SYS_sched_yield, SYS_statfs, SYS_tgkill, SYS_uname, SYS_unlinkat,   \
        SYS_write

/* The calls of os/unix whose name or arguments are not those of POSIX's function. */
#define pt_call_fstat(file, status) PT_CALL(fstat, file, status)
#define pt_call_stat(path, status) PT_CALL(newfstatat, AT_FDCWD, path, status, 0)
#define pt_call_pread(file, bytes, size, offset) PT_CALL(pread64, file, bytes, size, offset)
#define pt_call_pwrite(file, bytes, size, offset) PT_CALL(pwrite64, file, bytes, size, offset)
#define pt_call_write(file, bytes, size) PT_CALL(write, file, bytes, size)
#define pt_call_ftruncate(file, size) PT_CALL(ftruncate, file, size)
#ifdef __i386__
#define pt_call_mmap(address, size, rights, flags, file, offset)                                   \
    PT_CALL(mmap, address, size, rights, flags, file, (offset) / 4096)
#define pt_call_fstatfs(file, status) PT_CALL(fstatfs, file, sizeof *(status), status)
#define pt_call_statfs(path, status) PT_CALL(statfs, path, sizeof *(status), status)
#else
#define pt_call_fstatfs(file, status) PT_CALL(fstatfs, file, status)
#define pt_call_statfs(path, status) PT_CALL(statfs, path, status)
#endif
#if defined(__x86_64__)
#define pt_call_mmap(...) PT_CALL(mmap, __VA_ARGS__)
#elif !defined(__i386__)
#define PT_PAGE_SIZE_VARIES /* and large_pages.c has this */
PT_INTERNAL long pt_call_mmap(void *address, size_t size, int rights, int flags, int file,
                              size_t offset);
#endif
#define pt_call_getcwd(path, size) PT_CALL(getcwd, path, size)
#ifdef SYS_renameat
#define pt_call_rename(from, to) PT_CALL(renameat, AT_FDCWD, from, AT_FDCWD, to)
#else
#define pt_call_rename(from, to) PT_CALL(renameat2, AT_FDCWD, from, AT_FDCWD, to, 0)
#endif

/* Flags for mmap. Older headers lack the second, and a kernel that does so too ignores it. */
#define PT_MAP_ZEROS (MAP_ANONYMOUS | MAP_NORESERVE)
#define PT_MAP_IF_FREE 0x100000

/* Opens a folder so that the descriptor can be neither read nor written. */
#define PT_OPEN_USELESS O_PATH

static inline uintptr_t pt_thread_pointer(void) {
#ifdef __x86_64__ /* older compilers lack the built-in here */
    uintptr_t pointer;
    __asm__("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
#elif defined(__i386__)
    uintptr_t pointer;
    __asm__("mov %%gs:0, %0" : "=r"(pointer));
    return pointer;
#else
    return (uintptr_t)__builtin_thread_pointer();
#endif
}

/* It refuses to tell of seccomp. */
static inline bool pt_is_under_qemu(void) { return PT_CALL(prctl, PR_GET_SECCOMP) == -EINVAL; }

/* From glibc 2.32 on. */
extern char __libc_single_threaded __attribute__((weak));

/* As getauxval, but keeps errno. */
PT_INTERNAL uintptr_t pt_auxiliary_value(unsigned long type);

#ifdef PT_MUSL /* whose loader is libc too. 0 in a static program */
PT_INTERNAL uintptr_t pt_musl_address(void);
#endif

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
enum { PT_SIGNAL_SET_SIZE = 8 };

#endif
