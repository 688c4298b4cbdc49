/*
 * The few functions of <string.h> that the runtime and its compiler call. They are local
 * to the unit, so that the host's own, which may be mocked, instrumented or watched, are never
 * reached.
 */
#include "core/module.h"

#include <string.h>

#define AS_TEXT(prefix) #prefix
#define LABEL(prefix, name) AS_TEXT(prefix) #name
#define IN_PLACE_OF(name) __asm__(LABEL(__USER_LABEL_PREFIX__, name)) __attribute__((used))
static void *own_memcpy(void *restrict to, const void *restrict from, size_t size)
    IN_PLACE_OF(memcpy);
static void *own_memset(void *to, int byte, size_t size) IN_PLACE_OF(memset);
static int own_memcmp(const void *first, const void *second, size_t size) IN_PLACE_OF(memcmp);
static size_t own_strlen(const char *text) IN_PLACE_OF(strlen);
static int own_strncmp(const char *a, const char *b, size_t size) IN_PLACE_OF(strncmp);
static int own_strcmp(const char *a, const char *b) IN_PLACE_OF(strcmp);

/* Keeps the compiler from turning a loop into a call to the very function that it is in. */
#define KEEP_LOOP() __asm__ volatile("" : : : "memory")

static void *own_memcpy(void *restrict to, const void *restrict from, size_t size) {
    uint8_t *next = to;
    const uint8_t *source = from;
#ifdef __x86_64__
    __asm__ volatile("rep movsb" : "+D"(next), "+S"(source), "+c"(size) : : "memory");
#else
    for (; size >= 8; size -= 8, next += 8, source += 8) {
        *(pt_any_u64 *)next = *(const pt_any_u64 *)source;
        KEEP_LOOP();
    }
    while (size--) {
        *next++ = *source++;
        KEEP_LOOP();
    }
#endif
    return to;
}

static void *own_memset(void *to, int byte, size_t size) {
    uint8_t *next = to;
#ifdef __x86_64__
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
#else
    while (size--) {
        *next++ = (uint8_t)byte;
        KEEP_LOOP();
    }
#endif
    return to;
}

static int own_memcmp(const void *first, const void *second, size_t size) {
    const uint8_t *a = first;
    const uint8_t *b = second;
    for (; size >= 8 && *(const pt_any_u64 *)a == *(const pt_any_u64 *)b; size -= 8, a += 8)
        b += 8;
    for (; size && *a == *b; size--, a++)
        b++;
    return size ? *a - *b : 0;
}

static size_t own_strlen(const char *text) {
    size_t size = 0;
    for (; text[size]; size++)
        KEEP_LOOP();
    return size;
}

static int own_strncmp(const char *a, const char *b, size_t size) {
    for (; size && *a && *a == *b; size--, a++)
        b++;
    return size ? (uint8_t)*a - (uint8_t)*b : 0;
}

static int own_strcmp(const char *a, const char *b) { return own_strncmp(a, b, SIZE_MAX); }
