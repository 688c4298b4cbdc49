/*
 * The few functions of <string.h> that the runtime and its compiler call. The build makes them
 * local, so that the host's own, which may be mocked, instrumented or watched, are never reached.
 */
#include "core/module.h"

#include <string.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    uint8_t *next = to;
    const uint8_t *source = from;
#ifdef __x86_64__
    __asm__ volatile("rep movsb" : "+D"(next), "+S"(source), "+c"(size) : : "memory");
#else
    for (; size >= 8; size -= 8, next += 8, source += 8)
        *(pt_any_u64 *)next = *(const pt_any_u64 *)source;
    while (size--)
        *next++ = *source++;
#endif
    return to;
}

void *memset(void *to, int byte, size_t size) {
    uint8_t *next = to;
#ifdef __x86_64__
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
#else
    while (size--)
        *next++ = (uint8_t)byte;
#endif
    return to;
}

int memcmp(const void *first, const void *second, size_t size) {
    const uint8_t *a = first;
    const uint8_t *b = second;
    for (; size >= 8 && *(const pt_any_u64 *)a == *(const pt_any_u64 *)b; size -= 8, a += 8)
        b += 8;
    for (; size && *a == *b; size--, a++)
        b++;
    return size ? *a - *b : 0;
}

size_t strlen(const char *text) {
    size_t size = 0;
    while (text[size])
        size++;
    return size;
}

int strncmp(const char *a, const char *b, size_t size) {
    for (; size && *a && *a == *b; size--, a++)
        b++;
    return size ? (uint8_t)*a - (uint8_t)*b : 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
