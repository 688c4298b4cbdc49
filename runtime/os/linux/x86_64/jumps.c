/* Detours on x86-64 and i386. The first instructions of libc's functions decode alike on both. */
#include "os/linux/hooks/processor.h"

#include "os/x86_64_decode.h"

#include <string.h>

enum {
    PUSH = 0x68,
    SHORT_CONDITIONAL = 0x70,
    LONG_CONDITIONAL = 0x80, /* after 0f */
    NO_OPERATION = 0x90,
    CALL = 0xe8,
    JUMP = 0xe9,
    JUMP_SIZE = 5,
    IS_I386 = sizeof(void *) == 4
};

/* Stores the distance from `end` to `to` at `field`, if it fits. */
static bool aim(uint8_t *field, const uint8_t *end, uintptr_t to) {
    intptr_t distance = (intptr_t)(to - (uintptr_t)end);
    if (distance != (int32_t)distance)
        return false;
    *(pt_any_u32 *)field = (uint32_t)distance;
    return true;
}

/* Returns the end of what it has written, or NULL. So does move_instruction. */
static uint8_t *put_jump(uint8_t *at, unsigned opcode, uintptr_t to) {
    *at = (uint8_t)opcode;
    return aim(at + 1, at + JUMP_SIZE, to) ? at + JUMP_SIZE : NULL;
}

static bool is_conditional(unsigned opcode) {
    return opcode >> 4 == SHORT_CONDITIONAL >> 4 ||
           opcode >> 4 == (PT_TWO_BYTES + LONG_CONDITIONAL) >> 4;
}

/* A breakpoint, anything else that may not go on to the next one, or one that i386 reads otherwise.
 */
static bool must_stay(const pt_instruction *instruction) {
    unsigned opcode = instruction->opcode;
    if (IS_I386 && (instruction->rex || opcode >> 2 == 0xa0 >> 2 || opcode == PT_OTHER_OPCODE))
        return true;
    return !instruction->size || (opcode >> 4 == 0xe && opcode != CALL) || opcode == 0xc3 ||
           opcode == 0xcc ||
           (opcode == 0xff && (instruction->modrm & 0x30) && (instruction->modrm & 0x38) != 0x30);
}

static uint8_t *move_instruction(uint8_t *copy, const uint8_t *at, pt_instruction instruction) {
    const uint8_t *next = at + instruction.size;
    if (must_stay(&instruction))
        return NULL;
    if (instruction.opcode == CALL || is_conditional(instruction.opcode)) {
        const uint8_t *target =
            next + (instruction.immediate_size == 1 ? (int8_t)next[-1]
                                                    : (int32_t)*(const pt_any_u32 *)(next - 4));
        if (instruction.opcode != CALL) {
            *copy = 0x0f;
            return target >= next + JUMP_SIZE
                       ? put_jump(copy + 1, LONG_CONDITIONAL + (instruction.opcode & 15),
                                  (uintptr_t)target)
                       : NULL;
        }
        if (!IS_I386)
            return put_jump(copy, CALL, (uintptr_t)target);
        *copy = PUSH; /* there a function learns where it is from the return address of a call */
        *(pt_any_u32 *)(copy + 1) = (uint32_t)(uintptr_t)next;
        return put_jump(copy + 5, JUMP, (uintptr_t)target);
    }
    uint8_t *end = (uint8_t *)memcpy(copy, at, instruction.size) + instruction.size;
    uintptr_t operand = IS_I386 ? 0 : pt_relative_operand(&instruction, at, (uintptr_t)at);
    return !operand || aim(end - instruction.immediate_size - 4, end, operand) ? end : NULL;
}

bool pt_prepare_detour(pt_detour *detour, uintptr_t function, uintptr_t hook) {
    uint8_t *start = (uint8_t *)pt_skip_branch_target((const uint8_t *)function);
    *detour = (pt_detour){.to_hook = {0xff, 0x25, 2}, .start = start};
    *(pt_any_address *)(detour->to_hook + 8) = hook;
    if (IS_I386)
        put_jump(detour->to_hook, JUMP, hook);
    size_t skipped = (uintptr_t)start - function;
    uint8_t *copy = (uint8_t *)memcpy(detour->old_start, (const void *)function, skipped) + skipped;
    while (copy && detour->moved_size < JUMP_SIZE) {
        pt_instruction instruction = pt_decode(start + detour->moved_size);
        copy = move_instruction(copy, start + detour->moved_size, instruction);
        detour->moved_size += instruction.size;
    }
    uint8_t trial[4];
    return copy && put_jump(copy, JUMP, (uintptr_t)start + detour->moved_size) &&
           aim(trial, start + JUMP_SIZE, (uintptr_t)detour);
}

/* ThreadSanitizer, in the tests' build of the runtime, takes code for read-only. */
__attribute__((no_sanitize("thread"))) void pt_divert(const pt_detour *detour) {
    uint32_t distance = (uint32_t)((const uint8_t *)detour - (detour->start + JUMP_SIZE));
    volatile uint8_t *bytes = detour->start;
    for (size_t i = 0; i < detour->moved_size; i++)
        bytes[i] = i == 0          ? JUMP
                   : i < JUMP_SIZE ? (uint8_t)(distance >> 8 * (i - 1))
                                   : NO_OPERATION;
}

/* A jump through a table. */
bool pt_is_linker_stub(uintptr_t address) {
    pt_instruction first = pt_decode(pt_skip_branch_target((const uint8_t *)address));
    return first.opcode == 0xff && (first.modrm & 0x38) == 0x20;
}
