/* How the copies of the runtime in a process find each other. */
#include "os/elf/binary.h"
#include "os/unix/calls.h"
#include "os/unix/host_state.h"

/*
 * Each module has a note, which no version script can hide, with distances that are right even
 * before the module is relocated. The runtime's code is all of this unit's .text, which a later
 * subsection ends.
 */
#ifdef PT_PLAIN_POSIX /* whose pt_host differs */
#define NOTE_OWNER "PTP"
#else
#define NOTE_OWNER "PTY"
#endif
enum { TO_OWN_PROCESS, TO_OWN_HOST, TO_CODE, TO_END_OF_CODE, DISTANCE_COUNT };
__asm__(".pushsection .text, 1\n"
        ".Lend_of_code: .byte 0, 0, 0, 0\n"
        ".popsection\n"
        ".pushsection .note.proftally,\"a\",%note\n"
        ".balign 4\n"
        ".long 4, 16, " PT_TEXT_OF(PT_NOTE_TYPE) "\n"
                                                 ".asciz \"" NOTE_OWNER "\"\n"
                                                 ".long pt_own_process - ., pt_own_host - .\n"
                                                 ".long .text - ., .Lend_of_code - .\n"
                                                 ".popsection\n");

/* 0 if the binary has no such note. */
static uintptr_t follow_note(const pt_binary *binary, size_t which) {
    pt_range note = pt_find_binary_note(binary, NOTE_OWNER, PT_NOTE_TYPE);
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
    pt_process *(*own_process)(void) =
        (pt_process * (*)(void)) follow_note(&program, TO_OWN_PROCESS);
    return own_process ? own_process() : NULL;
}

bool pt_has_runtime(const pt_binary *binary) { return follow_note(binary, TO_OWN_HOST); }

pt_range pt_runtime_code_in(const pt_binary *binary) {
    uintptr_t start = follow_note(binary, TO_CODE);
    return (pt_range){(uint8_t *)start, follow_note(binary, TO_END_OF_CODE) - start};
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
