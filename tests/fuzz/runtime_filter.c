/* The runtime's reading of seccomp filters, against running them as the kernel would. */
#include "support/fuzz.h"

#include "os/linux/hooks/filter.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>

/* Random codes would hardly ever be valid, so each instruction is made one of these. */
static const uint16_t codes[] = {
    BPF_LD | BPF_W | BPF_ABS,  BPF_ALU | BPF_AND | BPF_K,  BPF_ALU | BPF_SUB | BPF_K,
    BPF_JMP | BPF_JA,          BPF_JMP | BPF_JEQ | BPF_K,  BPF_JMP | BPF_JGT | BPF_K,
    BPF_JMP | BPF_JGE | BPF_K, BPF_JMP | BPF_JSET | BPF_K, BPF_RET | BPF_K};

static bool passes(const struct sock_filter *steps, size_t count, const struct seccomp_data *call) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t k = steps[i].k;
        unsigned operation = BPF_OP(steps[i].code);
        if (BPF_CLASS(steps[i].code) == BPF_RET)
            return k == SECCOMP_RET_ALLOW;
        if (BPF_CLASS(steps[i].code) == BPF_LD)
            memcpy(&value, (const uint8_t *)call + k, sizeof value);
        else if (BPF_CLASS(steps[i].code) == BPF_ALU)
            value = operation == BPF_AND ? value & k : value - k;
        else if (operation == BPF_JA)
            i += k;
        else if ((operation == BPF_JEQ && value == k) || (operation == BPF_JGT && value > k) ||
                 (operation == BPF_JGE && value >= k) || (operation == BPF_JSET && value & k))
            i += steps[i].jt;
        else
            i += steps[i].jf;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct sock_filter steps[64];
    size_t count = size / 3 < 64 ? size / 3 : 64;
    for (size_t i = 0; i < count; i++, data += 3) {
        uint16_t code = codes[data[0] % (sizeof codes / sizeof codes[0])];
        uint32_t k = BPF_CLASS(code) == BPF_RET  ? (data[2] % 4 ? SECCOMP_RET_ALLOW : 0)
                     : BPF_CLASS(code) == BPF_LD ? data[2] % 8U * 4
                                                 : data[2] % 8U;
        steps[i] = (struct sock_filter){code, data[1] & 3, data[1] >> 2 & 3, k};
    }
    pt_filter_step ours[64];
    memcpy(ours, steps, count * sizeof *steps);
    for (uint32_t number = 0; number < 8; number++)
        for (uint64_t first = 0; first < 8; first++) {
            struct seccomp_data call = {(int)number, PT_OWN_PROCESSOR, first * 3, {first, number}};
            if (!passes(steps, count, &call) &&
                (pt_filter_allows(ours, count, (pt_filtered_call){number, PT_UNKNOWN}) ||
                 pt_filter_allows(ours, count, (pt_filtered_call){number, (int64_t)first})))
                abort();
        }
    return 0;
}
