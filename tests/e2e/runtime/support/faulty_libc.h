/* For faults.c in the plain POSIX back end: leads its calls to libc there, as Linux's own. */
#include <signal.h>
#include <sys/file.h>
#include <sys/syscall.h>

static long pt_system_call(long number, long a, long b, long c, long d, long e, long f);

static long real_system_call(long number, long a, long b, long c, long d, long e, long f) {
    return PT_CALL(syscall, number, a, b, c, d, e, f);
}

static long as_libc_would(long result) {
    errno = pt_status_of(result);
    return errno ? -1 : result;
}

#define FAULTY(...) FAULTY_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define FAULTY_PADDED(name, a, b, c, d, e, f, ...)                                                 \
    as_libc_would(pt_system_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d),           \
                                 (long)(e), (long)(f)))

#define PT_OWN_SYSTEM_CALLS                                                                        \
    SYS_fchmod, SYS_fchown, SYS_fcntl, SYS_flock, SYS_fstat, SYS_ftruncate, SYS_kill, SYS_mkdirat, \
        SYS_mmap, SYS_newfstatat, SYS_openat, SYS_pread64, SYS_pwrite64, SYS_readlinkat,           \
        SYS_renameat, SYS_unlinkat, SYS_write

#define fchmod(...) FAULTY(fchmod, __VA_ARGS__)
#define fchown(...) FAULTY(fchown, __VA_ARGS__)
#define fcntl(...) FAULTY(fcntl, __VA_ARGS__)
#define flock(...) FAULTY(flock, __VA_ARGS__)
#define fstat(...) FAULTY(fstat, __VA_ARGS__)
#define ftruncate(...) FAULTY(ftruncate, __VA_ARGS__)
#define kill(...) FAULTY(kill, __VA_ARGS__)
#define mkdirat(...) FAULTY(mkdirat, __VA_ARGS__)
#define mmap(...) FAULTY(mmap, __VA_ARGS__)
#define openat(...) FAULTY(openat, __VA_ARGS__)
#define readlinkat(...) FAULTY(readlinkat, __VA_ARGS__)
#define unlinkat(...) FAULTY(unlinkat, __VA_ARGS__)
#define write(...) FAULTY(write, __VA_ARGS__)
#define pread(...) FAULTY(pread64, __VA_ARGS__)
#define pwrite(...) FAULTY(pwrite64, __VA_ARGS__)
#define rename(from, to) FAULTY(renameat, AT_FDCWD, from, AT_FDCWD, to)
#define stat(path, status) FAULTY(newfstatat, AT_FDCWD, path, status)
