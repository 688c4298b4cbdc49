/* Works out what a seccomp filter would do with a system call whose arguments are unknown. */
#ifndef PT_OS_LINUX_X86_64_FILTER_H
#define PT_OS_LINUX_X86_64_FILTER_H

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Besides a 32-bit number, the filter's accumulator at an instruction can be one of these. */
#define PT_UNKNOWN INT64_C(-1)
#define PT_UNREACHED INT64_C(-2)

typedef struct {
    uint32_t number;
    int64_t first_argument; /* or PT_UNKNOWN */
} pt_filtered_call;

static inline int64_t pt_load_call_word(pt_filtered_call call, uint32_t offset) {
    switch (offset) {
    case offsetof(struct seccomp_data, nr):
        return call.number;
    case offsetof(struct seccomp_data, arch):
        return AUDIT_ARCH_X86_64;
    case offsetof(struct seccomp_data, args):
        return call.first_argument;
    case offsetof(struct seccomp_data, args) + 4:
        return call.first_argument == PT_UNKNOWN ? PT_UNKNOWN : 0;
    default:
        return PT_UNKNOWN;
    }
}

/* Whether a conditional jump can go this way. */
static inline bool pt_may_jump(struct sock_filter step, int64_t value, bool is_taken) {
    if (value == PT_UNKNOWN || BPF_SRC(step.code) != BPF_K)
        return true;
    unsigned test = BPF_OP(step.code);
    return is_taken == (test == BPF_JEQ   ? value == step.k
                        : test == BPF_JGT ? value > step.k
                        : test == BPF_JGE ? value >= step.k
                                          : (value & step.k) != 0);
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
static inline bool pt_filter_allows(const struct sock_filter *steps, size_t count,
                                    pt_filtered_call call) {
    int64_t values[BPF_MAXINSNS];
    bool allows = count && count <= BPF_MAXINSNS;
    for (size_t i = 0; allows && i < count; i++)
        values[i] = i ? PT_UNREACHED : PT_UNKNOWN;
    for (size_t i = 0; allows && i < count; i++) {
        struct sock_filter step = steps[i];
        int64_t value = values[i];
        if (value == PT_UNREACHED)
            continue;
        if (BPF_CLASS(step.code) == BPF_RET) {
            uint32_t action = step.k & SECCOMP_RET_ACTION_FULL;
            allows = step.code == (BPF_RET | BPF_K) &&
                     (action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG);
        } else if (step.code == (BPF_JMP | BPF_JA)) {
            allows = pt_reach_step(values, count, i + 1 + step.k, value);
        } else if (BPF_CLASS(step.code) == BPF_JMP) {
            allows = (!pt_may_jump(step, value, true) ||
                      pt_reach_step(values, count, i + 1 + step.jt, value)) &&
                     (!pt_may_jump(step, value, false) ||
                      pt_reach_step(values, count, i + 1 + step.jf, value));
        } else {
            value = step.code == (BPF_LD | BPF_W | BPF_ABS) ? pt_load_call_word(call, step.k)
                    : step.code == (BPF_ALU | BPF_AND | BPF_K) && value != PT_UNKNOWN
                        ? value & step.k
                        : PT_UNKNOWN;
            /* A division by zero ends the filter, and kills. */
            allows = step.code != (BPF_ALU | BPF_DIV | BPF_X) &&
                     pt_reach_step(values, count, i + 1, value);
        }
    }
    return allows;
}

#endif
