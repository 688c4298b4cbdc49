/* What the hooks need in machine code. calls.c and jumps.c in the processor's folder have it. */
#ifndef PT_OS_LINUX_HOOKS_PROCESSOR_H
#define PT_OS_LINUX_HOOKS_PROCESSOR_H

#include "os/os.h"

#define PT_IN_ASSEMBLY __attribute__((visibility("hidden")))

#define PT_BEGIN_FUNCTION(name)                                                                    \
    ".pushsection .text\n"                                                                         \
    ".balign 32\n"                                                                                 \
    ".hidden " #name "\n"                                                                          \
    ".type " #name ", %function\n" #name ":\n"                                                     \
    ".cfi_startproc\n"
#define PT_END_FUNCTION ".cfi_endproc\n.popsection\n"

/*
 * An entry for each function that is only looked at. It calls pt_observe_call with its index, the
 * first six arguments, which that may change, and the return address. Then it jumps to the result,
 * and so leaves no frame. None of the functions takes a floating-point argument.
 */
extern const char pt_hook_entries[] PT_IN_ASSEMBLY;
enum { PT_ENTRY_SIZE = 32 };
#ifdef __i386__
#define PT_ENTRY_COUNT 44
#else
#define PT_ENTRY_COUNT 38
#endif
#define PT_TICK_ENTRY_COUNT 8 /* the last ones are only chances for a tick */

/* Calls a function with so many arguments: at least 8, and a multiple of 4. */
PT_IN_ASSEMBLY long pt_call_with_words(uintptr_t function, const long *words, size_t count);

/* Lies in a page near the function. */
typedef struct {
    uint8_t to_hook[16];   /* a jump, however far away the hook is */
    uint8_t old_start[48]; /* calling this does what the function did */
    uint8_t *start;        /* where the function gets its jump */
    size_t moved_size;
} pt_detour;

/* False if the function's first instructions cannot be moved there. */
PT_INTERNAL bool pt_prepare_detour(pt_detour *detour, uintptr_t function, uintptr_t hook);

/* The function's code must be writable. */
PT_INTERNAL void pt_divert(const pt_detour *detour);

/* Whether this is a jump that the linker has made, in place of a function. */
PT_INTERNAL bool pt_is_linker_stub(uintptr_t address);

#endif
