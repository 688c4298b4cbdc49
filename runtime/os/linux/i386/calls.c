#include "os/linux/hooks/processor.h"

#define MAKE_FRAME                                                                                 \
    "push %ebp\n"                                                                                  \
    ".cfi_def_cfa_offset 8\n"                                                                      \
    ".cfi_offset %ebp, -8\n"                                                                       \
    "mov %esp, %ebp\n"                                                                             \
    ".cfi_def_cfa_register %ebp\n"
#define RETURN_FROM_FRAME "leave\n.cfi_def_cfa %esp, 4\nret\n"

// clang-format off
__asm__(PT_BEGIN_FUNCTION(pt_enter_kernel)
        ".irp name, ebx, esi, edi, ebp\n"
        "push %\\name\n"
        ".cfi_adjust_cfa_offset 4\n"
        ".cfi_rel_offset %\\name, 0\n"
        ".endr\n"
        ".set .Lplace, 20\n"
        ".irp name, eax, ebx, ecx, edx, esi, edi, ebp\n"
        "mov .Lplace(%esp), %\\name\n"
        ".set .Lplace, .Lplace + 4\n"
        ".endr\n"
        "int $0x80\n"
        ".irp name, ebp, edi, esi, ebx\n"
        "pop %\\name\n"
        ".cfi_adjust_cfa_offset -4\n"
        ".cfi_restore %\\name\n"
        ".endr\n"
        "ret\n"
        PT_END_FUNCTION);

__asm__(PT_BEGIN_FUNCTION(pt_call_on_stack)
        MAKE_FRAME
        "mov 20(%ebp), %esp\n"
        "sub $8, %esp\n"
        "pushl 12(%ebp)\n"
        "pushl 8(%ebp)\n"
        "call *16(%ebp)\n"
        RETURN_FROM_FRAME
        PT_END_FUNCTION);

__asm__(PT_BEGIN_FUNCTION(pt_call_with_words)
        MAKE_FRAME
        "and $-16, %esp\n"
        "mov 12(%ebp), %eax\n"
        "mov 16(%ebp), %ecx\n"
        "1: pushl -4(%eax, %ecx, 4)\n"
        "dec %ecx\n"
        "jnz 1b\n"
        "call *8(%ebp)\n"
        RETURN_FROM_FRAME
        PT_END_FUNCTION);

__asm__(PT_BEGIN_FUNCTION(pt_hook_entries)
        ".set .Lindex, 0\n"
        ".rept " PT_TEXT_OF(PT_ENTRY_COUNT) "\n"
        "endbr32\n"
        "mov $.Lindex, %eax\n"
        "jmp 1f\n"
        ".balign 32\n"
        ".set .Lindex, .Lindex + 1\n"
        ".endr\n"
        "1:\n"
        MAKE_FRAME
        "and $-16, %esp\n"
        "lea 8(%ebp), %ecx\n"
        "push %eax\n" /* to align the stack */
        "pushl 4(%ebp)\n"
        "push %ecx\n"
        "push %eax\n"
        "call pt_observe_call\n"
        "leave\n"
        ".cfi_def_cfa %esp, 4\n"
        "jmp *%eax\n"
        PT_END_FUNCTION);
// clang-format on
