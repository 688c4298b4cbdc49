#include "os/unix/calls.h"

#include <link.h>
#include <signal.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#ifdef __i386__ /* in i386/calls.c, since a compiler has too few registers left for it */
__attribute__((visibility("hidden"))) long pt_enter_kernel(long number, ...);
#endif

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
#elif defined(__aarch64__)
    register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    register long x8 __asm__("x8") = number;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                     : "memory");
    return x0;
#elif defined(__i386__)
    return pt_enter_kernel(number, a, b, c, d, e, f);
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

static uintptr_t kernels_value(unsigned long type) {
    int error_number = errno;
    uintptr_t value = getauxval(type);
    errno = error_number;
    return value;
}

#ifdef PT_MUSL
static int keep_first(struct dl_phdr_info *info, size_t size, void *first) {
    (void)size;
    *(struct dl_phdr_info *)first = *info;
    return 1;
}

/* After `ld.so PROGRAM`, the kernel's values describe the loader, and only glibc corrects them. */
static bool find_hidden_program(struct dl_phdr_info *program) {
    return !kernels_value(AT_BASE) && dl_iterate_phdr(keep_first, program) &&
           (uintptr_t)program->dlpi_phdr != kernels_value(AT_PHDR);
}

uintptr_t pt_auxiliary_value(unsigned long type) {
    struct dl_phdr_info program;
    if ((type != AT_PHDR && type != AT_PHNUM && type != AT_EXECFN) ||
        !find_hidden_program(&program))
        return kernels_value(type);
    return type == AT_PHNUM  ? program.dlpi_phnum
           : type == AT_PHDR ? (uintptr_t)program.dlpi_phdr
                             : (uintptr_t)program.dlpi_name;
}

uintptr_t pt_musl_address(void) {
    return find_hidden_program(&(struct dl_phdr_info){0})
               ? kernels_value(AT_PHDR) & -pt_os_page_size()
               : kernels_value(AT_BASE);
}
#else
uintptr_t pt_auxiliary_value(unsigned long type) { return kernels_value(type); }
#endif

void pt_discard_signal_of(pt_status status) {
    if (status != EFBIG && status != EPIPE)
        return;
    uint64_t raised = PT_SIGNAL_BIT(status == EFBIG ? SIGXFSZ : SIGPIPE);
    PT_CALL_TIME no_wait = {0};
    PT_CALL(rt_sigtimedwait, &raised, NULL, &no_wait, PT_SIGNAL_SET_SIZE);
}

size_t pt_os_page_size(void) {
#ifdef PT_PAGE_SIZE_VARIES
    return pt_auxiliary_value(AT_PAGESZ);
#else
    return 4096;
#endif
}
