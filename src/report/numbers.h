/* Reports are mostly small numbers, so writing them is worth doing inline. */
#ifndef PT_REPORT_NUMBERS_H
#define PT_REPORT_NUMBERS_H

#include "base/output.h"

/* Like pt_format_u64: `at` has room for PT_U64_DIGITS, and the end is returned. */
static inline char *pt_format_number(char *at, uint64_t value) {
    if (value < 10) {
        *at = (char)('0' + value);
        return at + 1;
    }
    if (value >= 10000)
        return pt_format_u64(at, value);
    /* Four digits at once, in the lanes of one word, and then without their leading zeros. */
    uint32_t pairs = (uint32_t)value / 100 | (uint32_t)value % 100 << 16;
    uint32_t tens = (pairs * 103 >> 10) & 0x000f000f;
    uint32_t digits = tens | (pairs - 10 * tens) << 8;
    unsigned zeros = (unsigned)__builtin_ctz(digits) / 8;
    pt_store32_le(at, (digits | 0x30303030) >> 8 * zeros);
    return at + 4 - zeros;
}

/* The number and one character after it. */
static inline char *pt_format_field(char *at, uint64_t value, char after) {
    at = pt_format_number(at, value);
    *at = after;
    return at + 1;
}

static inline char *pt_format_text(char *at, const char *text) {
    return mempcpy(at, text, strlen(text));
}

/* Ends a write into the space from pt_output_room. */
static inline void pt_output_commit(pt_output *output, const char *end) {
    output->size = (size_t)(end - output->data);
}

#endif
