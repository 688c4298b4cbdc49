/* Borrowed ranges of bytes and text, and unaligned loads in either byte order. */
#ifndef PT_BASE_BYTES_H
#define PT_BASE_BYTES_H

#include "os/system/libc.h"
#include "os/system/machine.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PT_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define PT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define PT_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef struct {
    const uint8_t *data;
    size_t size;
} pt_bytes;

/* Not NUL-terminated. Print it with "%.*s" and PT_STRING_ARGS. */
typedef struct {
    const char *data;
    size_t size;
} pt_string;

#define PT_STRING_ARGS(string) (int)(string).size, (string).size ? (string).data : ""

static inline pt_string pt_string_of(const char *text) { return (pt_string){text, strlen(text)}; }

static inline pt_string pt_string_of_bytes(pt_bytes bytes) {
    return (pt_string){(const char *)bytes.data, bytes.size};
}

static inline pt_bytes pt_bytes_of_string(pt_string text) {
    return (pt_bytes){(const uint8_t *)text.data, text.size};
}

static inline bool pt_string_equal(pt_string a, pt_string b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool pt_bytes_equal(pt_bytes a, pt_bytes b) {
    return pt_string_equal(pt_string_of_bytes(a), pt_string_of_bytes(b));
}

/* Orders by unsigned bytes, a prefix first. */
static inline int pt_string_compare(pt_string a, pt_string b) {
    int order = a.size && b.size ? memcmp(a.data, b.data, PT_MIN(a.size, b.size)) : 0;
    return order ? order : PT_COMPARE(a.size, b.size);
}

static inline uint16_t pt_load16(const void *at, bool big_endian) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return big_endian == PT_HOST_IS_BIG_ENDIAN ? value : __builtin_bswap16(value);
}

static inline uint32_t pt_load32(const void *at, bool big_endian) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return big_endian == PT_HOST_IS_BIG_ENDIAN ? value : __builtin_bswap32(value);
}

static inline uint64_t pt_load64(const void *at, bool big_endian) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return big_endian == PT_HOST_IS_BIG_ENDIAN ? value : __builtin_bswap64(value);
}

static inline void pt_store16_le(void *at, uint16_t value) {
    value = pt_load16(&value, false);
    memcpy(at, &value, sizeof value);
}

static inline void pt_store32_le(void *at, uint32_t value) {
    value = pt_load32(&value, false);
    memcpy(at, &value, sizeof value);
}

static inline void pt_store64_le(void *at, uint64_t value) {
    value = pt_load64(&value, false);
    memcpy(at, &value, sizeof value);
}

/* `alignment` is a power of two. */
static inline uint64_t pt_align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t pt_saturating_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

/* For `PT_SCOPED(pt_free_pointer) T *variable`. */
static inline void pt_free_pointer(void *pointer_variable) {
    void *pointer;
    memcpy((void *)&pointer, pointer_variable, sizeof pointer);
    free(pointer);
}

/* How many items before its use to ask for one, in a loop that does little with each. */
enum { PT_LOOK_AHEAD = 8 };

/* Starts loading memory that will be needed soon. Any address is safe. */
static inline void pt_prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile(""); /* or gcc drops calls to a function that does nothing else */
}

static inline void pt_prefetch_text(pt_string text) {
    for (size_t i = 0; i < PT_MIN(text.size, (size_t)512); i += 64)
        pt_prefetch(text.data + i);
}

#endif
