/*
 * Stands in for the runtime's system calls in the checked archive, and follows the environment.
 *
 *     FAULTS    any of no-locks, forgetful-locks, sham-locks, no-mmap, read-only, fixed-code and
 *               network
 *     SPACE     the size at which the disk is full for a file
 *     KILL_AT   each process is killed at its Nth call, half-way through a write of several pages
 *     FAIL_AT   each process's Nth call fails
 *
 * The last two count only calls that can fail, and create ./fault_reached when their turn comes.
 */
static long real_system_call(long number, long a, long b, long c, long d, long e, long f);
#ifdef PT_PLAIN_POSIX
#include "faulty_libc.h"
#else
#define pt_system_call real_system_call
#include "os/linux/system_call.c" // NOLINT(bugprone-suspicious-include)
#undef pt_system_call
#endif

#include "hosted/support/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>

static bool has(const char *fault) {
    for (const char *at = pt_os_variable("FAULTS"); at && *at; at++)
        if (strncmp(at, fault, strlen(fault)) == 0)
            return true;
    return false;
}

static long setting(const char *name) {
    const char *text = pt_os_variable(name);
    return text ? (long)pt_take_number(&text) : -1;
}

static bool cannot_fail(long number, long first) {
    static const long sure[] = {SYS_getpid, SYS_getppid,        SYS_gettid,    SYS_futex,
                                SYS_close,  SYS_rt_sigprocmask, SYS_nanosleep, SYS_munmap,
                                SYS_prctl,  SYS_clock_gettime};
    for (size_t i = 0; i < sizeof sure / sizeof sure[0]; i++)
        if (number == sure[i])
            return true;
    return number == SYS_write && first == 2;
}

/* 0, or the error of a poor system. */
static long lasting_fault(long number, const long *arguments) {
    bool is_lock =
        number == SYS_fcntl && (arguments[1] == F_OFD_SETLK || arguments[1] == F_OFD_GETLK);
    if ((is_lock || number == SYS_flock) && has("no-locks"))
        return ENOLCK;
    if (number == SYS_mmap && !(arguments[3] & MAP_ANONYMOUS) && has("no-mmap"))
        return ENODEV;
    if (number == SYS_openat && arguments[2] & O_CREAT && has("read-only"))
        return EROFS;
    if (number == SYS_mprotect && arguments[2] == (PROT_READ | PROT_WRITE | PROT_EXEC) &&
        has("fixed-code"))
        return EACCES;
    if (number == SYS_pwrite64 && setting("SPACE") >= 0 &&
        arguments[2] + arguments[3] > setting("SPACE"))
        return ENOSPC;
    return 0;
}

/* The calls that ask for the pid namespace, and the one for qemu, are never made under a filter. */
static void check_is_listed(long number) {
    enum { PIDFD_OPEN = 434 };
    static const long listed[] = {PT_OWN_SYSTEM_CALLS, PIDFD_OPEN, SYS_ioctl, SYS_memfd_create};
    for (size_t i = 0; listed[i] != number; i++)
        PT_ASSERT(i + 1 < sizeof listed / sizeof listed[0]);
}

static void note_fault(void) {
    long file = real_system_call(SYS_openat, AT_FDCWD, (long)"fault_reached", O_WRONLY | O_CREAT,
                                 0666, 0, 0);
    real_system_call(SYS_close, file, 0, 0, 0, 0, 0);
}

long pt_system_call(long number, long a, long b, long c, long d, long e, long f) {
    static long calls;
    check_is_listed(number);
    long error = lasting_fault(number, (long[]){a, b, c, d});
    /* As on overlayfs, where a lock ends with its descriptor whatever is mapped. */
    if (has("forgetful-locks") && number == SYS_fcntl && b == F_OFD_SETLK &&
        ((const struct flock *)c)->l_type == F_RDLCK)
        return 0;
    if (has("sham-locks") && number == SYS_fcntl && b == F_OFD_SETLK)
        return 0;
#ifndef PT_PLAIN_POSIX
    if (number == SYS_statfs && has("network")) {
        *(uint32_t *)(sizeof(long) == 4 ? c : b) = 0x12345678; /* a type that nobody knows */
        return 0;
    }
#endif
    long turn = cannot_fail(number, a) ? 0 : __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED);
    if (turn && turn == setting("KILL_AT")) {
        note_fault();
        long in_first_page = 4096 - d % 4096;
        if (number == SYS_pwrite64 && in_first_page < c)
            real_system_call(number, a, b, in_first_page, d, 0, 0);
        real_system_call(SYS_kill, real_system_call(SYS_getpid, 0, 0, 0, 0, 0, 0), SIGKILL, 0, 0, 0,
                         0);
    }
    /* Neither giving up a lock nor protecting pages again can fail. */
    bool undoes = (number == SYS_flock && b == LOCK_UN) ||
                  (number == SYS_fcntl && (b == F_OFD_SETLK || b == F_SETLK) &&
                   ((const struct flock *)c)->l_type == F_UNLCK) ||
                  (number == SYS_mprotect && !(c & PROT_WRITE));
    if (turn && turn == setting("FAIL_AT")) {
        note_fault();
        bool is_for_memory = number == SYS_mmap || number == SYS_mremap || number == SYS_mprotect;
        error = undoes ? 0 : is_for_memory ? ENOMEM : EIO;
    }
    return error ? -error : real_system_call(number, a, b, c, d, e, f);
}
