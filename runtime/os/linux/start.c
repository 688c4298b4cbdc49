/* The start and end of a module, and how modules find each other. */
#include "os/linux/binary.h"
#include "os/linux/host_state.h"
#include "os/linux/system_call.h"

/* Each module has a note, which no version script can hide, with two distances. */
#define NOTE_OWNER "PTY"
enum { NOTE_TYPE = 2 };
enum { TO_OWN_PROCESS, TO_OWN_HOST, DISTANCE_COUNT };
__asm__(".pushsection .note.proftally,\"a\",%note\n"
        ".balign 4\n"
        ".long 4, 8, 2\n"
        ".asciz \"" NOTE_OWNER "\"\n"
        ".long pt_own_process - ., pt_own_host - .\n"
        ".popsection\n");

/* 0 if the binary has no such note. */
static uintptr_t follow_note(const pt_binary *binary, size_t which) {
    pt_range note = pt_find_binary_note(binary, NOTE_OWNER, NOTE_TYPE);
    if (note.size != DISTANCE_COUNT * sizeof(int32_t))
        return 0;
    const int32_t *distance = (const int32_t *)note.begin + which;
    return (uintptr_t)distance + (uintptr_t)(intptr_t)*distance;
}

/* The program's headers say where it is; asking the loader would take its lock. */
pt_process *pt_os_process_of_program(void) {
    pt_binary program = {.headers = (const void *)pt_auxiliary_value(AT_PHDR),
                         .header_count = pt_auxiliary_value(AT_PHNUM)};
    pt_range headers = pt_find_header(&program, PT_PHDR);
    if (!headers.size) /* a static program, which libraries can share nothing with */
        return NULL;
    program.bias = (uintptr_t)program.headers - (uintptr_t)headers.begin;
    pt_process *(*own_process)(void) = (pt_process * (*)(void)) follow_note(&program, TO_OWN_PROCESS);
    return own_process ? own_process() : NULL;
}

typedef struct {
    void (*visit)(pt_host *other, void *context);
    void *context;
} host_search;

static int visit_host(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    const host_search *search = context;
    pt_binary binary = pt_binary_of(info);
    uintptr_t host = follow_note(&binary, TO_OWN_HOST);
    if (host)
        search->visit((pt_host *)host, search->context);
    return 0;
}

void pt_for_each_host(void (*visit)(pt_host *other, void *context), void *context) {
    dl_iterate_phdr(visit_host, &(host_search){visit, context});
}

int __cxa_atexit(void (*function)(void *), void *argument, void *library);
extern char __dso_handle __attribute__((visibility("hidden")));

/*
 * A library's destructors run for exit and for dlclose alike. Two things tell them apart. Only a
 * library that dlopen has loaded can be unloaded, and its exit handlers run before its destructors
 * at exit, but among them for dlclose.
 */
static bool is_unloadable;
static bool exit_handler_has_run;

static void note_exit_handler(void *unused) {
    (void)unused;
    exit_handler_has_run = true;
}

static void before_destructors(void) { is_unloadable &= !exit_handler_has_run; }

static void begin(int argc, char **argv) {
    (void)argc;
#ifdef __GLIBC__ /* musl unloads nothing */
    /* At start-up the loader calls this from the very top of the stack. dlopen needs much more. */
    enum { SHALLOW = 768 };
    is_unloadable = (uintptr_t)argv - (uintptr_t)__builtin_frame_address(0) >= SHALLOW;
#endif
    (void)argv;
    int error_number = errno;
    if (is_unloadable)
        __cxa_atexit(note_exit_handler, NULL, &__dso_handle);
    errno = error_number;
    pt_on_load();
}

static void on_exit_handler(void *unused) {
    (void)unused;
    pt_on_exit();
}

static void end(void) {
    if (!pt_on_unload(is_unloadable))
        return;
#ifdef __GLIBC__
    /* Libraries' destructors run next and may call back. A handler added now runs after them. */
    if (__cxa_atexit(on_exit_handler, NULL, NULL) == 0)
        return;
#endif
    on_exit_handler(NULL);
}

/* Before every constructor of this module, and after every destructor. */
__attribute__((used, section(".init_array.00000"))) static void (*const first)(int, char **) = begin;
__attribute__((used, section(".fini_array.00000"))) static void (*const last)(void) = end;

/* Destructors run backwards, so this comes before the C library's, which runs the exit handlers. */
__attribute__((used, section(".fini_array"))) static void (*const early)(void) = before_destructors;
