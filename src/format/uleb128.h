/* Unsigned LEB128: seven bits of a number in each byte, the lowest first. */
#ifndef PT_FORMAT_ULEB128_H
#define PT_FORMAT_ULEB128_H

#include <stdint.h>

enum { PT_ULEB128_LONGEST = 10 };

/* `at` has room for PT_ULEB128_LONGEST bytes. Returns the end. */
static inline uint8_t *pt_encode_uleb128(uint8_t *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

#endif
