/* The start and end of a module. */
#include "os/elf/binary.h"
#include "os/unix/host_state.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *library);
extern char __dso_handle __attribute__((visibility("hidden")));

/*
 * A library's destructors run for exit and for dlclose alike. Two things tell them apart. Only a
 * library that dlopen has loaded can be unloaded, and its exit handlers run before its destructors
 * at exit, but among them for dlclose.
 */
static pt_ending ending;
static bool exit_handler_has_run;

static void note_exit_handler(void *unused) {
    (void)unused;
    exit_handler_has_run = true;
}

static void report_scan(pt_host *host, const void *unused) {
    (void)unused;
    host->events->before_scan(host->process);
}

static void before_destructors(void) {
    /* LeakSanitizer's exit handler reads the counters too, with a SIGBUS handler of its own. */
    if (pt_has_sanitizer() && pt_own_host.is_program)
        pt_call_locked(&pt_own_host, report_scan, NULL);
    if (exit_handler_has_run)
        ending = PT_EXITING_BUT_MAY_GO;
}

static void begin(int argc, char **argv) {
    (void)argc;
#ifdef __GLIBC__ /* musl unloads nothing */
    /* At start-up the loader calls this from the very top of the stack. dlopen needs much more. */
    enum { SHALLOW = 768 };
    if ((uintptr_t)argv - (uintptr_t)__builtin_frame_address(0) >= SHALLOW)
        ending = PT_UNLOADING;
#endif
    (void)argv;
    int error_number = errno;
    if (ending == PT_UNLOADING)
        __cxa_atexit(note_exit_handler, NULL, &__dso_handle);
    errno = error_number;
    pt_own_host.came_with_program = ending == PT_EXITING;
    pt_on_load();
}

static void on_exit_handler(void *unused) {
    (void)unused;
    pt_on_exit();
}

static void end(void) {
    if (!pt_on_unload(ending))
        return;
#ifdef __GLIBC__
    /* Libraries' destructors run next and may call back. A handler added now runs after them. */
    if (__cxa_atexit(on_exit_handler, NULL, NULL) == 0)
        return;
#endif
    on_exit_handler(NULL);
}

PT_PLACE_START_AND_END(begin, before_destructors, end);
