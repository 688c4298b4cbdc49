#include "os/linux/hooks/processor.h"

#define MAKE_FRAME                                                                                 \
    "push %rbp\n"                                                                                  \
    ".cfi_def_cfa_offset 16\n"                                                                     \
    ".cfi_offset %rbp, -16\n"                                                                      \
    "mov %rsp, %rbp\n"                                                                             \
    ".cfi_def_cfa_register %rbp\n"
#define RETURN_FROM_FRAME "leave\n.cfi_def_cfa %rsp, 8\nret\n"

// clang-format off
__asm__(PT_BEGIN_FUNCTION(pt_call_on_stack)
        MAKE_FRAME
        "mov %rcx, %rsp\n"
        "call *%rdx\n"
        RETURN_FROM_FRAME
        PT_END_FUNCTION);

__asm__(PT_BEGIN_FUNCTION(pt_call_with_words)
        MAKE_FRAME
        "mov %rdi, %r11\n"
        "1: push -8(%rsi, %rdx, 8)\n"
        "dec %rdx\n"
        "jnz 1b\n"
        ".irp name, rdi, rsi, rdx, rcx, r8, r9\n"
        "pop %\\name\n"
        ".endr\n"
        "xor %eax, %eax\n"
        "call *%r11\n"
        RETURN_FROM_FRAME
        PT_END_FUNCTION);

/* While no tick is due, the entries for common functions go straight on. */
__asm__(PT_BEGIN_FUNCTION(pt_hook_entries)
        ".set .Lindex, 0\n"
        ".rept " PT_TEXT_OF(PT_ENTRY_COUNT) "\n"
        "endbr64\n"
        ".if .Lindex >= " PT_TEXT_OF(PT_ENTRY_COUNT - PT_TICK_ENTRY_COUNT) "\n"
        "cmpq $0, pt_own_watch(%rip)\n"
        "jne 2f\n"
        "jmp *pt_observed_targets + 8 * .Lindex(%rip)\n"
        "2:\n"
        ".endif\n"
        "mov $.Lindex, %r11d\n"
        "jmp 1f\n"
        ".balign 32\n"
        ".set .Lindex, .Lindex + 1\n"
        ".endr\n"
        "1:\n"
        ".irp name, rax, r9, r8, rcx, rdx, rsi, rdi\n"
        "push %\\name\n"
        ".cfi_adjust_cfa_offset 8\n"
        ".endr\n"
        "mov %r11d, %edi\n"
        "mov %rsp, %rsi\n"
        "mov 56(%rsp), %rdx\n"
        "call pt_observe_call\n"
        "mov %rax, %r11\n"
        ".irp name, rdi, rsi, rdx, rcx, r8, r9, rax\n"
        "pop %\\name\n"
        ".cfi_adjust_cfa_offset -8\n"
        ".endr\n"
        "jmp *%r11\n"
        PT_END_FUNCTION);
// clang-format on
