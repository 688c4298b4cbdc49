#include "os/linux/hooks/processor.h"

#define BRANCH_TARGET "hint 34\n" /* BTI C, for any assembler */

#define MAKE_FRAME                                                                                 \
    "stp x29, x30, [sp, -16]!\n"                                                                   \
    ".cfi_def_cfa_offset 16\n"                                                                     \
    ".cfi_offset x29, -16\n"                                                                       \
    ".cfi_offset x30, -8\n"                                                                        \
    "mov x29, sp\n"                                                                                \
    ".cfi_def_cfa_register x29\n"
#define LEAVE_FRAME                                                                                \
    "mov sp, x29\n"                                                                                \
    "ldp x29, x30, [sp], 16\n"                                                                     \
    ".cfi_def_cfa sp, 0\n"                                                                         \
    ".cfi_restore x29\n"                                                                           \
    ".cfi_restore x30\n"

// clang-format off
__asm__(PT_BEGIN_FUNCTION(pt_call_on_stack)
        MAKE_FRAME
        "mov sp, x3\n"
        "blr x2\n"
        LEAVE_FRAME
        "ret\n"
        PT_END_FUNCTION);

__asm__(PT_BEGIN_FUNCTION(pt_call_with_words)
        BRANCH_TARGET
        MAKE_FRAME
        "mov x16, x0\n"
        "add x1, x1, x2, lsl 3\n"
        "1: ldp x3, x4, [x1, -16]!\n"
        "stp x3, x4, [sp, -16]!\n"
        "subs x2, x2, 2\n"
        "b.ne 1b\n"
        "ldp x0, x1, [sp], 16\n"
        "ldp x2, x3, [sp], 16\n"
        "ldp x4, x5, [sp], 16\n"
        "ldp x6, x7, [sp], 16\n"
        "blr x16\n"
        LEAVE_FRAME
        "ret\n"
        PT_END_FUNCTION);

__asm__(PT_BEGIN_FUNCTION(pt_hook_entries)
        ".set .Lindex, 0\n"
        ".rept " PT_TEXT_OF(PT_ENTRY_COUNT) "\n"
        BRANCH_TARGET
        "mov w17, .Lindex\n"
        "b 1f\n"
        ".balign 32\n"
        ".set .Lindex, .Lindex + 1\n"
        ".endr\n"
        "1:\n"
        MAKE_FRAME
        "stp x6, x30, [sp, -16]!\n"
        "stp x4, x5, [sp, -16]!\n"
        "stp x2, x3, [sp, -16]!\n"
        "stp x0, x1, [sp, -16]!\n"
        "mov w0, w17\n"
        "mov x1, sp\n"
        "mov x2, x30\n"
        "bl pt_observe_call\n"
        "mov x16, x0\n"
        "ldp x0, x1, [sp]\n"
        "ldp x2, x3, [sp, 16]\n"
        "ldp x4, x5, [sp, 32]\n"
        "ldr x6, [sp, 48]\n"
        LEAVE_FRAME
        "br x16\n"
        PT_END_FUNCTION);
// clang-format on
