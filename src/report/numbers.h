/* Reports are mostly small numbers, so writing them is worth doing inline. */
#ifndef PT_REPORT_NUMBERS_H
#define PT_REPORT_NUMBERS_H

#include "base/output.h"

/* The digits of a number below 10000, one per byte, worked out side by side. */
static inline uint32_t pt_four_digits(uint32_t value) {
    uint32_t pairs = value / 100 | value % 100 << 16;
    uint32_t tens = (pairs * 103 >> 10) & 0x000f000f;
    return tens | (pairs - 10 * tens) << 8;
}

/* Like pt_format_u64: `at` has room for PT_U64_DIGITS, and the end is returned. */
static inline char *pt_format_number(char *at, uint64_t value) {
    if (value < 10) {
        *at = (char)('0' + value);
        return at + 1;
    }
    if (value >= 100000000)
        return pt_format_u64(at, value);
    uint64_t digits = (uint64_t)pt_four_digits((uint32_t)value % 10000) << 32;
    if (value >= 10000)
        digits |= pt_four_digits((uint32_t)value / 10000);
    unsigned zeros = (unsigned)__builtin_ctzll(digits) / 8;
    pt_store64_le(at, (digits | UINT64_C(0x3030303030303030)) >> 8 * zeros);
    return at + 8 - zeros;
}

/* The number and one character after it. */
static inline char *pt_format_field(char *at, uint64_t value, char after) {
    at = pt_format_number(at, value);
    *at = after;
    return at + 1;
}

static inline char *pt_format_text(char *at, const char *text) {
    return pt_mempcpy(at, text, strlen(text));
}

/* Ends a write into the space from pt_output_room. */
static inline void pt_output_commit(pt_output *output, const char *end) {
    output->size = (size_t)(end - output->data);
}

#endif
