/*
 * Bounds-checked reading. A read past the end sets `overrun` and gives zero, as does every later
 * read, so a parser checks once per record rather than once per field.
 */
#ifndef PT_BASE_CURSOR_H
#define PT_BASE_CURSOR_H

#include "base/bytes.h"
#include "base/error.h"

typedef struct {
    const uint8_t *data;
    size_t size;
    size_t position;
    bool big_endian;
    bool overrun;
} pt_cursor;

static inline pt_cursor pt_cursor_on(pt_bytes bytes, bool big_endian) {
    const uint8_t *data = bytes.size ? bytes.data : (const uint8_t *)""; /* never NULL */
    return (pt_cursor){.data = data, .size = bytes.size, .big_endian = big_endian};
}

static inline size_t pt_cursor_left(const pt_cursor *cursor) {
    return cursor->size - cursor->position;
}

static inline void pt_cursor_fail(pt_cursor *cursor) {
    cursor->overrun = true;
    cursor->position = cursor->size;
}

static inline void pt_cursor_seek(pt_cursor *cursor, uint64_t position) {
    if (cursor->overrun || position > cursor->size)
        pt_cursor_fail(cursor);
    else
        cursor->position = (size_t)position;
}

/* The next `size` bytes, or an empty range on overrun. */
static inline pt_bytes pt_cursor_bytes(pt_cursor *cursor, uint64_t size) {
    if (size > pt_cursor_left(cursor)) {
        pt_cursor_fail(cursor);
        size = 0;
    }
    pt_bytes bytes = {cursor->data + cursor->position, (size_t)size};
    cursor->position += (size_t)size;
    return bytes;
}

/* The next `count` items; the product cannot overflow. */
static inline pt_bytes pt_cursor_array(pt_cursor *cursor, uint64_t count, size_t item_size) {
    uint64_t size;
    return pt_cursor_bytes(cursor,
                           __builtin_mul_overflow(count, item_size, &size) ? UINT64_MAX : size);
}

static inline void pt_cursor_skip(pt_cursor *cursor, uint64_t size) {
    pt_cursor_bytes(cursor, size);
}

/* Padding that is missing at the very end is not an overrun. */
static inline void pt_cursor_align(pt_cursor *cursor, size_t alignment) {
    cursor->position = (size_t)PT_MIN(pt_align_up(cursor->position, alignment), cursor->size);
}

static inline uint8_t pt_cursor_u8(pt_cursor *cursor) {
    pt_bytes bytes = pt_cursor_bytes(cursor, 1);
    return bytes.size ? bytes.data[0] : 0;
}

static inline uint16_t pt_cursor_u16(pt_cursor *cursor) {
    pt_bytes bytes = pt_cursor_bytes(cursor, 2);
    return bytes.size ? pt_load16(bytes.data, cursor->big_endian) : 0;
}

static inline uint32_t pt_cursor_u32(pt_cursor *cursor) {
    pt_bytes bytes = pt_cursor_bytes(cursor, 4);
    return bytes.size ? pt_load32(bytes.data, cursor->big_endian) : 0;
}

static inline uint64_t pt_cursor_u64(pt_cursor *cursor) {
    pt_bytes bytes = pt_cursor_bytes(cursor, 8);
    return bytes.size ? pt_load64(bytes.data, cursor->big_endian) : 0;
}

/* A number longer than 64 bits counts as an overrun. */
static inline uint64_t pt_cursor_uleb128(pt_cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->position < cursor->size; shift += 7) {
        uint8_t byte = cursor->data[cursor->position++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    pt_cursor_fail(cursor);
    return 0;
}

/* "truncated: ends inside WHAT" if the cursor has overrun, else NULL. */
static inline pt_error *pt_cursor_check(const pt_cursor *cursor, const char *what) {
    return cursor->overrun ? pt_error_new(PT_ERROR_TRUNCATED, "truncated: ends inside %s", what)
                           : NULL;
}

#endif
