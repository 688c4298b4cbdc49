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
long pt_system_call(long number, long a, long b, long c, long d, long e, long f);

/* Takes the call's name and up to six arguments of any type. */
#define PT_CALL(...) PT_CALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define PT_CALL_PADDED(name, a, b, c, d, e, f, ...)                                                \
    pt_system_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline pt_status pt_status_of(long result) {
    return result < 0 && result > -4096 ? (pt_status)-result : PT_OK;
}

/* From glibc 2.32 on. */
extern char __libc_single_threaded __attribute__((weak));

/* As getauxval, but keeps errno. */
uintptr_t pt_auxiliary_value(unsigned long type);

/* The decimal number with which a text from /proc begins; 0 if there is none. */
static inline uint64_t pt_leading_number(const char *text) {
    uint64_t number = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        number = 10 * number + (uint64_t)(*text - '0');
    return number;
}

/* In process.c. When the process that a file in /proc describes began; 0 if unknown. */
uint64_t pt_start_time_in(const char *stat_path);

/* Sets of signals, as the kernel has them. */
#define PT_SIGNAL_BIT(number) (UINT64_C(1) << ((number) - 1))
enum { PT_SIGNAL_SET_SIZE = 8 };

/* Takes back the signal that a write with this result raised. It must be blocked. */
void pt_discard_signal_of(pt_status status);

#endif
