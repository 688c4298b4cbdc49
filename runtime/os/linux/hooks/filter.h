/* Works out what a seccomp filter would do with a system call whose arguments are unknown. */
#ifndef PT_OS_LINUX_HOOKS_FILTER_H
#define PT_OS_LINUX_HOOKS_FILTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The kernel's interface, whose headers a toolchain may lack. */
enum { PT_STRICT_MODE = 1, PT_SET_STRICT_MODE = 0, PT_SET_FILTER = 1 };
enum { PT_LONGEST_FILTER = 4096 };

typedef struct {
    uint16_t code;
    uint8_t if_true; /* how many steps to skip */
    uint8_t if_false;
    uint32_t constant;
} pt_filter_step;

typedef struct {
    unsigned short count;
    const pt_filter_step *steps;
} pt_filter;

/* A code has a class in its lowest 3 bits, then a bit that says "register", then an operation. */
enum { PT_BPF_CLASS = 7, PT_BPF_REGISTER = 8, PT_BPF_OPERATION = 0xf0 };
enum { PT_BPF_JUMP = 5, PT_BPF_RETURN = 6 };
enum { PT_BPF_LOAD_WORD = 0x20, PT_BPF_AND = 0x54, PT_BPF_DIVIDE_BY_REGISTER = 0x3c };
enum { PT_BPF_EQUAL = 0x10, PT_BPF_GREATER = 0x20, PT_BPF_NOT_LESS = 0x30 };
enum { PT_FILTER_ALLOWS = 0x7fff, PT_FILTER_LOGS = 0x7ffc }; /* the upper half of a result */
enum { PT_CALL_NUMBER_AT = 0, PT_CALL_PROCESSOR_AT = 4, PT_CALL_ARGUMENTS_AT = 16 };

#if defined(__aarch64__)
#define PT_OWN_PROCESSOR 0xc00000b7
#elif defined(__i386__)
#define PT_OWN_PROCESSOR 0x40000003
#else
#define PT_OWN_PROCESSOR 0xc000003e
#endif

/* Besides a 32-bit number, the filter's accumulator at an instruction can be one of these. */
#define PT_UNKNOWN INT64_C(-1)
#define PT_UNREACHED INT64_C(-2)

typedef struct {
    uint32_t number;
    int64_t first_argument; /* or PT_UNKNOWN */
} pt_filtered_call;

static inline int64_t pt_load_call_word(pt_filtered_call call, uint32_t offset) {
    switch (offset) {
    case PT_CALL_NUMBER_AT:
        return call.number;
    case PT_CALL_PROCESSOR_AT:
        return PT_OWN_PROCESSOR;
    case PT_CALL_ARGUMENTS_AT:
        return call.first_argument;
    case PT_CALL_ARGUMENTS_AT + 4:
        return call.first_argument == PT_UNKNOWN ? PT_UNKNOWN : 0;
    default:
        return PT_UNKNOWN;
    }
}

/* Whether a conditional jump can go this way. */
static inline bool pt_may_jump(pt_filter_step step, int64_t value, bool is_taken) {
    if (value == PT_UNKNOWN || step.code & PT_BPF_REGISTER)
        return true;
    unsigned test = step.code & PT_BPF_OPERATION;
    return is_taken == (test == PT_BPF_EQUAL      ? value == step.constant
                        : test == PT_BPF_GREATER  ? value > step.constant
                        : test == PT_BPF_NOT_LESS ? value >= step.constant
                                                  : (value & step.constant) != 0);
}

/* False past the filter's end. */
static inline bool pt_reach_step(int64_t *values, size_t count, uint64_t index, int64_t value) {
    if (index < count)
        values[index] =
            values[index] == PT_UNREACHED || values[index] == value ? value : PT_UNKNOWN;
    return index < count;
}

/*
 * Whether every way through the filter lets the call pass. Jumps only go forward, so one pass finds
 * what the accumulator can be at each instruction.
 */
static inline bool pt_filter_allows(const pt_filter_step *steps, size_t count,
                                    pt_filtered_call call) {
    int64_t values[PT_LONGEST_FILTER];
    bool allows = count && count <= PT_LONGEST_FILTER;
    for (size_t i = 0; allows && i < count; i++)
        values[i] = i ? PT_UNREACHED : PT_UNKNOWN;
    for (size_t i = 0; allows && i < count; i++) {
        pt_filter_step step = steps[i];
        int64_t value = values[i];
        if (value == PT_UNREACHED)
            continue;
        if ((step.code & PT_BPF_CLASS) == PT_BPF_RETURN) {
            uint32_t action = step.constant >> 16;
            allows = step.code == PT_BPF_RETURN &&
                     (action == PT_FILTER_ALLOWS || action == PT_FILTER_LOGS);
        } else if (step.code == PT_BPF_JUMP) {
            allows = pt_reach_step(values, count, i + UINT64_C(1) + step.constant, value);
        } else if ((step.code & PT_BPF_CLASS) == PT_BPF_JUMP) {
            allows = (!pt_may_jump(step, value, true) ||
                      pt_reach_step(values, count, i + 1 + step.if_true, value)) &&
                     (!pt_may_jump(step, value, false) ||
                      pt_reach_step(values, count, i + 1 + step.if_false, value));
        } else {
            value = step.code == PT_BPF_LOAD_WORD ? pt_load_call_word(call, step.constant)
                    : step.code == PT_BPF_AND && value != PT_UNKNOWN ? value & step.constant
                                                                     : PT_UNKNOWN;
            /* A division by zero ends the filter, and kills. */
            allows = step.code != PT_BPF_DIVIDE_BY_REGISTER &&
                     pt_reach_step(values, count, i + 1, value);
        }
    }
    return allows;
}

#endif
