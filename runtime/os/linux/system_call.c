#include "os/unix/calls.h"

#include <signal.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

long pt_system_call(long number, long a, long b, long c, long d, long e, long f) {
#ifdef __x86_64__
    register long fourth __asm__("r10") = d;
    register long fifth __asm__("r8") = e;
    register long sixth __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
#else
    int error_number = errno;
    long result = syscall(number, a, b, c, d, e, f);
    result = result == -1 ? -errno : result;
    errno = error_number;
    return result;
#endif
}

bool pt_os_has_one_thread(void) { return &__libc_single_threaded && __libc_single_threaded; }

bool pt_has_started_threads(void) { return &__libc_single_threaded && !__libc_single_threaded; }

uintptr_t pt_auxiliary_value(unsigned long type) {
    int error_number = errno;
    uintptr_t value = getauxval(type);
    errno = error_number;
    return value;
}

void pt_discard_signal_of(pt_status status) {
    if (status != EFBIG && status != EPIPE)
        return;
    uint64_t raised = PT_SIGNAL_BIT(status == EFBIG ? SIGXFSZ : SIGPIPE);
    struct timespec no_wait = {0};
    PT_CALL(rt_sigtimedwait, &raised, NULL, &no_wait, PT_SIGNAL_SET_SIZE);
}

size_t pt_os_page_size(void) {
#ifdef __x86_64__
    return 4096;
#else
    return pt_auxiliary_value(AT_PAGESZ);
#endif
}
