/* Detours on aarch64. A jump covers one instruction, and reaches 128 MB. */
#include "os/linux/hooks/processor.h"

#define BRANCH UINT32_C(0x14000000)
#define BRANCH_TARGET_C UINT32_C(0xd503245f)
#define LOAD_X16_FROM_8_BYTES_ON UINT32_C(0x58000050)
#define BRANCH_TO_X16 UINT32_C(0xd61f0200)

static bool is_adrp(uint32_t instruction) { return (instruction & 0x9f000000) == 0x90000000; }

static intptr_t signed_field(uint32_t instruction, unsigned lowest_bit, unsigned width) {
    return (int32_t)(instruction << (32 - lowest_bit - width)) >> (32 - width);
}

/* A branch that is to stand at `from`; 0 if it cannot reach. */
static uint32_t branch(const uint32_t *from, uintptr_t to) {
    intptr_t words = (intptr_t)(to - (uintptr_t)from) / 4;
    uint32_t instruction = BRANCH | ((uint32_t)words & 0x3ffffff);
    return signed_field(instruction, 0, 26) == words ? instruction : 0;
}

/* The width of the distance in B.cond, CBZ, TBZ and their like; 0 for any other. */
static unsigned width_of_condition(uint32_t instruction) {
    if ((instruction & 0xff000000) == 0x54000000 || (instruction & 0x7e000000) == 0x34000000)
        return 19;
    return (instruction & 0x7e000000) == 0x36000000 ? 14 : 0;
}

/* Writes up to three instructions that do what the one at `start` does, and go on from there. */
static bool move_instruction(uint32_t *copy, const uint32_t *start) {
    uint32_t instruction = *start;
    unsigned width = width_of_condition(instruction);
    copy[0] = instruction;
    copy[1] = branch(copy + 1, (uintptr_t)(start + 1));
    if (is_adrp(instruction)) {
        intptr_t pages = 4 * signed_field(instruction, 5, 19) + (instruction >> 29 & 3) +
                         (intptr_t)(((uintptr_t)start >> 12) - ((uintptr_t)copy >> 12));
        copy[0] = (instruction & 0x9f00001f) | ((uint32_t)pages & 3) << 29 |
                  ((uint32_t)pages >> 2 & 0x7ffff) << 5;
        return copy[1] && signed_field(copy[0], 5, 19) == pages >> 2;
    }
    if (width) {
        copy[0] = (instruction & ~(((UINT32_C(1) << width) - 1) << 5)) | 2 << 5;
        copy[2] = branch(copy + 2, (uintptr_t)(start + signed_field(instruction, 5, width)));
        return copy[1] && copy[2];
    }
    if ((instruction & 0xfc000000) == BRANCH) {
        copy[0] = branch(copy, (uintptr_t)(start + signed_field(instruction, 0, 26)));
        return copy[0];
    }
    bool is_relative = (instruction & 0xfc000000) == 0x94000000 /* BL */ ||
                       (instruction & 0x9f000000) == 0x10000000 /* ADR */ ||
                       (instruction & 0x3b000000) == 0x18000000 /* LDR of a literal */;
    bool is_breakpoint = (instruction & 0xffe00000) == 0xd4200000;
    return copy[1] && !is_relative && !is_breakpoint;
}

static uint32_t *skip_branch_target(uintptr_t function) {
    return (uint32_t *)function + (*(const uint32_t *)function == BRANCH_TARGET_C);
}

bool pt_prepare_detour(pt_detour *detour, uintptr_t function, uintptr_t hook) {
    uint32_t *start = skip_branch_target(function);
    *detour = (pt_detour){.start = (uint8_t *)start, .moved_size = sizeof *start};
    ((pt_any_u32 *)detour->to_hook)[0] = LOAD_X16_FROM_8_BYTES_ON;
    ((pt_any_u32 *)detour->to_hook)[1] = BRANCH_TO_X16;
    ((pt_any_u64 *)detour->to_hook)[1] = hook;
    bool is_moved = move_instruction((uint32_t *)detour->old_start, start);
    __builtin___clear_cache((char *)detour, (char *)(detour + 1));
    return is_moved && branch(start, (uintptr_t)detour);
}

/* ThreadSanitizer, in the tests' build of the runtime, takes code for read-only. */
__attribute__((no_sanitize("thread"))) void pt_divert(const pt_detour *detour) {
    uint32_t *start = (uint32_t *)detour->start;
    __atomic_store_n(start, branch(start, (uintptr_t)detour), __ATOMIC_RELAXED);
    __builtin___clear_cache((char *)start, (char *)(start + 1));
}

/* Only the linker's code starts by putting an address in x16. */
bool pt_is_linker_stub(uintptr_t address) {
    uint32_t first = *skip_branch_target(address);
    return is_adrp(first) && (first & 31) == 16;
}
