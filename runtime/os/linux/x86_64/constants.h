/*
 * Follows the constants in the registers as a function's instructions go by, to learn the numbers
 * of its system calls. A number is set just before the call, or is kept in another register for a
 * loop. Any instruction that is not known here makes the registers that it could write unknown.
 */
#ifndef PT_OS_LINUX_X86_64_CONSTANTS_H
#define PT_OS_LINUX_X86_64_CONSTANTS_H

#include "os/x86_64_decode.h"

enum { PT_RAX = 0, PT_RDX = 2, PT_RDI = 7, PT_MEMORY = 16 };

typedef struct {
    long of[PT_MEMORY + 1]; /* -1 if unknown */
} pt_constants;

static inline pt_constants pt_no_constants(void) {
    pt_constants constants;
    for (size_t i = 0; i <= PT_MEMORY; i++)
        constants.of[i] = -1;
    return constants;
}

/*
 * What each opcode writes:
 *     .  no register      r  the one that ModRM names    c  its operand, with a constant
 *     a  rax              o  its operand                 C  the one in the opcode, with a constant
 *     ?  any of these,    m  its operand, with a copy    p  the one in the opcode, from the stack
 *        and rdx          g  as for o, in some forms     x  the one in the opcode, and rax
 */
// clang-format off
static const char pt_written_registers[2 * 256 + 1] =
    "oorraa??oorraa??" "oorraa??oorraa??" "oorraa??oorraa??" "oorraa??......??"
    "????????????????" "........pppppppp" "???r????.r.r????" "aaaaaaaaaaaaaaaa"
    "oo?o..??omrr?r??" "xxxxxxxx????????" "????????..??????" "????????CCCCCCCC"
    "oo????oc????????" "oooo????????????" "?????????a?a????" "????.?gg??????gg"
    /* After 0f. */
    "?????a??????????" "..?????????????." "????????..??????" "????????????????"
    "rrrrrrrrrrrrrrrr" "???????.????????" "????????????..?." "???????????????."
    "aaaaaaaaaaaaaaaa" "oooooooooooooooo" "???????????????r" "??????rr??????rr"
    "????????????????" "??????.?????????" "???????????????." "????????????????";
// clang-format on

static inline void pt_follow_constants(pt_constants *constants, const pt_instruction *instruction,
                                       const uint8_t *bytes) {
    enum { XOR = 0x31, XOR_TO_NAMED = 0x33, CALLEE_SAVED = 0xf028 };
    long *of = constants->of;
    unsigned opcode = instruction->opcode;
    unsigned form = instruction->modrm >> 3 & 7U;
    unsigned named = form | (instruction->rex & 4U) << 1;
    unsigned operand = instruction->modrm < 0xc0
                           ? PT_MEMORY
                           : (instruction->modrm & 7U) | (instruction->rex & 1U) << 3;
    unsigned in_opcode = (opcode & 7) | (instruction->rex & 1U) << 3;
    bool is_whole = instruction->prefixes == (instruction->rex != 0);
    uint32_t immediate = 0;
    if (instruction->immediate_size >= 4)
        __builtin_memcpy(&immediate, bytes + instruction->size - instruction->immediate_size, 4);
    char writes = opcode < PT_OTHER_OPCODE ? pt_written_registers[opcode] : '?';
    if (writes == 'g') /* not MUL, DIV or CALL */
        writes = form < (opcode < 0xfe ? 4U : 2U) ? 'o' : '?';
    /* Without REX, a byte register from 4 to 7 is the second byte of one from 0 to 3. */
    if ((writes == 'o' || writes == 'r') && !instruction->rex && opcode < PT_TWO_BYTES &&
        !(opcode & 1))
        of[(writes == 'o' ? operand : named) & ~4U] = -1;

    if ((opcode == XOR || opcode == XOR_TO_NAMED) && named == operand && is_whole)
        of[named] = 0;
    else if (writes == 'c' || writes == 'C')
        of[writes == 'c' ? operand : in_opcode] = is_whole ? (long)immediate : -1;
    else if (writes == 'm')
        of[operand] = is_whole ? of[named] : -1;
    else if (writes == 'o' || writes == 'r' || writes == 'a')
        of[writes == 'o' ? operand : writes == 'r' ? named : PT_RAX] = -1;
    else if (writes == 'x' || (writes == 'p' && !(CALLEE_SAVED >> in_opcode & 1)))
        of[in_opcode] = of[PT_RAX] = -1; /* the others are popped only on the way out */
    else if (writes == '?')
        of[PT_RAX] = of[PT_RDX] = of[named] = of[operand] = -1;
}

#endif
