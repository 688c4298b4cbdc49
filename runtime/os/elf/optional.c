/* What a binary may or may not have been linked with. */
#include "os/os.h"

/*
 * A sanitizer in the host sees our calls to stdio, but not our own stores or the system calls that
 * allocate our memory. It would report races and uninitialised bytes, so it is told to look away.
 */
void AnnotateIgnoreWritesBegin(const char *file, int line) __attribute__((weak));
void AnnotateIgnoreWritesEnd(const char *file, int line) __attribute__((weak));
void __msan_scoped_disable_interceptor_checks(void) __attribute__((weak));
void __msan_scoped_enable_interceptor_checks(void) __attribute__((weak));
void __msan_unpoison(const volatile void *bytes, size_t size) __attribute__((weak));

void pt_os_note_written(void *bytes, size_t size) {
    if (__msan_unpoison)
        __msan_unpoison(bytes, size);
}

void pt_os_ignore_races(bool ignores) {
    if (__msan_scoped_disable_interceptor_checks)
        (ignores ? __msan_scoped_disable_interceptor_checks
                 : __msan_scoped_enable_interceptor_checks)();
    if (AnnotateIgnoreWritesBegin && AnnotateIgnoreWritesEnd)
        (ignores ? AnnotateIgnoreWritesBegin : AnnotateIgnoreWritesEnd)("proftally", 0);
}

extern uint8_t __start___llvm_covinit[] PT_WEAK_HIDDEN;
extern uint8_t __stop___llvm_covinit[] PT_WEAK_HIDDEN;

pt_range pt_os_gcov_section(void) {
    return (pt_range){__start___llvm_covinit,
                      (uintptr_t)__stop___llvm_covinit - (uintptr_t)__start___llvm_covinit};
}
