/* The start and end of a module. */
#include "os/elf/binary.h"
#include "os/unix/host_state.h"

#include <stdio.h>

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

#ifdef PT_MUSL
/*
 * musl runs no exit handler after the destructors. Its last act is to take back what each stream
 * has read ahead, so a stream with one unread byte gets a call then.
 */
static bool has_last_call;
static bool has_ended;

static void call_function(pt_host *unused, const void *function) {
    (void)unused;
    (*(void (*const *)(void))function)();
}

/* The thread that exits may have a stack of 2 KB. */
static void call_with_room(void (*function)(void)) {
    PT_LARGE static _Alignas(16) uint8_t stack[128 << 10];
    pt_call_on_stack(NULL, (const void *)&function, call_function, stack + sizeof stack);
}

// NOLINTNEXTLINE(readability-non-const-parameter): libc states the type
static int on_last_seek(void *cookie, off_t *offset, int origin) {
    (void)cookie, (void)offset, (void)origin;
    if (has_ended)
        call_with_room(pt_on_exit);
    return 0;
}

/* This allocates, so it cannot wait for the exit, which may come from a signal handler. */
static void ask_for_last_call(void) {
    if (!pt_own_host.is_program || !pt_musl_address())
        return;
    int error_number = errno;
    FILE *stream = fopencookie(NULL, "r", (cookie_io_functions_t){.seek = on_last_seek});
    has_last_call = stream && ungetc(0, stream) != EOF;
    errno = error_number;
}

static bool call_after_libraries(void) { return has_ended = has_last_call; }

/* A library that was loaded at run time ends before the program does. */
static bool is_left_to_program(void) {
    return !pt_own_host.is_program && pt_os_process_of_program();
}
#else
static void ask_for_last_call(void) {}
static void call_with_room(void (*function)(void)) { function(); }
static bool is_left_to_program(void) { return false; }

#ifdef __GLIBC__
static void on_exit_handler(void *unused) {
    (void)unused;
    pt_on_exit();
}

/* A handler that is added now runs after all the destructors. */
static bool call_after_libraries(void) { return __cxa_atexit(on_exit_handler, NULL, NULL) == 0; }
#else
static bool call_after_libraries(void) { return false; }
#endif
#endif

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
    ask_for_last_call();
}

/* Libraries' destructors run after the program's, and may call back. */
static void end_module(void) {
    if (!is_left_to_program() && pt_on_unload(ending) && !call_after_libraries())
        pt_on_exit();
    if (ending == PT_UNLOADING)
        pt_leave_resident(&pt_own_host);
}

static void end(void) { call_with_room(end_module); }

PT_PLACE_START_AND_END(begin, before_destructors, end);
