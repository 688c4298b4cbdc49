/* Finds where an x86-64 instruction ends, and just enough of what it is. */
#ifndef PT_OS_X86_64_DECODE_H
#define PT_OS_X86_64_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PT_LOCK_PREFIX = 0xf0, PT_GS_PREFIX = 0x65 };

/* Added to the opcodes that follow 0f. Those of every other map, and of VEX and EVEX, are one. */
enum { PT_TWO_BYTES = 0x100, PT_OTHER_OPCODE = 0x200 };

/* Decoding may look at this many bytes, even if the instruction is shorter. */
enum { PT_DECODER_REACH = 32 };

typedef struct {
    unsigned size; /* 0 if it is no instruction */
    unsigned opcode;
    unsigned prefixes; /* how many bytes, with REX */
    unsigned immediate_size;
    uint8_t rex;
    uint8_t modrm; /* 0 if there is none */
    bool has_gs;
} pt_instruction;

/*
 * What follows each opcode:
 *     .  nothing            m  ModRM                     p  it is a prefix
 *     b  1 byte             B  ModRM and 1 byte          x  it is REX
 *     w  2 bytes            Z  ModRM and as for z        +  more opcode
 *     e  3 bytes            t  B if it is TEST, or m     !  it is invalid
 *     d  4 bytes            T  Z if it is TEST, or m
 *     z  4 bytes, or 2      v  as for z, or 8 bytes      a  an address
 */
// clang-format off
static const char pt_operand_forms[2 * 256 + 1] =
    "mmmmbz!!mmmmbz!+" "mmmmbz!!mmmmbz!!" "mmmmbzp!mmmmbzp!" "mmmmbzp!mmmmbzp!"
    "xxxxxxxxxxxxxxxx" "................" "!!+mppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZ!Bmmmmmmmmmmm+" "..........!....." "aaaa....bz......" "bbbbbbbbvvvvvvvv"
    "BBw.++BZe.w..b!." "mmmm!!!.mmmmmmmm" "bbbbbbbbdd!b...." "p.pp..tT......mm"
    /* After 0f. */
    "mmmm!.....!.!m.B" "mmmmmmmmmmmmmmmm" "mmmm!!!!mmmmmmmm" "......!.+!+!!!!!"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.!!!!mmmm"
    "dddddddddddddddd" "mmmmmmmmmmmmmmmm" "...mBmmm...mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
// clang-format on

/* Steps over the rest of an opcode in one of the further maps, and returns its form. */
static inline char pt_take_long_opcode(const uint8_t **next, unsigned opcode) {
    const uint8_t *at = *next;
    unsigned map;
    if (opcode >= PT_TWO_BYTES) {
        map = opcode == PT_TWO_BYTES + 0x38 ? 2 : 3;
    } else if (opcode == 0xc5) {
        map = 1;
        at += 1;
    } else if (opcode == 0x62) {
        map = at[0] & 7;
        at += 3;
    } else if (opcode == 0x8f && !(at[0] & 0x38)) {
        return 'm'; /* POP; the others are AMD's XOP */
    } else {
        map = at[0] & 31;
        at += 2;
    }
    *next = at + 1;
    if (map == 1) {
        char form = pt_operand_forms[PT_TWO_BYTES + *at];
        if (form == 'B' || *at == 0x77) /* which is VZEROUPPER */
            return form;
        return 'm';
    }
    if (map == 3 || map == 8)
        return 'B';
    if (map == 2 || map == 5 || map == 6 || map == 9)
        return 'm';
    return '!';
}

static inline const uint8_t *pt_skip_modrm(const uint8_t *at) {
    static const uint8_t displacement_sizes[] = {0, 1, 4, 0};
    unsigned mode = at[0] >> 6;
    bool has_sib = mode != 3 && (at[0] & 7) == 4;
    bool has_no_base = mode == 0 && (at[has_sib] & 7) == 5;
    return at + 1 + has_sib + displacement_sizes[mode] + 4 * has_no_base;
}

static inline __attribute__((always_inline)) pt_instruction pt_decode(const uint8_t *start) {
    enum { LONGEST = 15, WIDE = 8 };
    pt_instruction found = {0};
    const uint8_t *at = start;
    bool short_operand = false;
    bool short_address = false;
    for (; pt_operand_forms[*at] == 'p' && at < start + LONGEST; at++) {
        short_operand |= *at == 0x66;
        short_address |= *at == 0x67;
        found.has_gs |= *at == PT_GS_PREFIX;
    }
    bool has_rex = (*at & 0xf0) == 0x40;
    found.rex = has_rex ? *at : 0;
    at += has_rex;
    found.prefixes = (unsigned)(at - start);
    bool is_escaped = *at == 0x0f;
    found.opcode = at[is_escaped] + PT_TWO_BYTES * (unsigned)is_escaped;
    at += 1 + is_escaped;
    char form = pt_operand_forms[found.opcode];
    if (form == '+') {
        form = pt_take_long_opcode(&at, found.opcode);
        found.opcode = PT_OTHER_OPCODE;
    }

    /* For each form: whether it has ModRM, and the size of its immediate unless that varies. */
    enum { MODRM = 8, VARIES = 16, VALID = 32 };
    static const uint8_t shapes[128] = {
        ['.'] = VALID,
        ['b'] = VALID | 1,
        ['w'] = VALID | 2,
        ['e'] = VALID | 3,
        ['d'] = VALID | 4,
        ['z'] = VALID | VARIES,
        ['v'] = VALID | VARIES,
        ['a'] = VALID | VARIES,
        ['m'] = VALID | MODRM,
        ['B'] = VALID | MODRM | 1,
        ['Z'] = VALID | MODRM | VARIES,
        ['t'] = VALID | MODRM | VARIES,
        ['T'] = VALID | MODRM | VARIES,
    };
    unsigned shape = shapes[(uint8_t)form];
    found.modrm = shape & MODRM ? *at : 0;
    at = shape & MODRM ? pt_skip_modrm(at) : at;
    found.immediate_size = shape & 7;
    if (shape & VARIES) {
        unsigned usual = short_operand && !(found.rex & WIDE) ? 2 : 4;
        bool is_test = !(found.modrm & 0x30);
        found.immediate_size = form == 'a'                       ? (short_address ? 4 : 8)
                               : form == 'v' && found.rex & WIDE ? 8
                               : form == 't'                     ? is_test
                               : form == 'T' && !is_test         ? 0
                                                                 : usual;
    }
    size_t size = (size_t)(at - start) + found.immediate_size;
    found.size = shape & VALID && size <= LONGEST ? (unsigned)size : 0;
    return found;
}

/* Steps over ENDBR64 or ENDBR32, which a function may have to start with. */
static inline const uint8_t *pt_skip_branch_target(const uint8_t *at) {
    return at[0] == 0xf3 && at[1] == 0x0f && at[2] == 0x1e && (at[3] | 1) == 0xfb ? at + 4 : at;
}

/* The address of the memory operand if that is relative to the instruction, or else 0. */
static inline uintptr_t pt_relative_operand(const pt_instruction *instruction, const uint8_t *bytes,
                                            uintptr_t address) {
    if ((instruction->modrm & 0xc7) != 5)
        return 0;
    int32_t distance;
    __builtin_memcpy(&distance, bytes + instruction->size - instruction->immediate_size - 4, 4);
    return address + instruction->size + (uintptr_t)(intptr_t)distance;
}

#endif
