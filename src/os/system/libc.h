/* Functions that ISO C lacks, or leaves too loose. Each does what its namesake in glibc does. */
#ifndef PT_OS_SYSTEM_LIBC_H
#define PT_OS_SYSTEM_LIBC_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

void *pt_memmem(const void *text, size_t size, const void *part, size_t part_size);
void *pt_memrchr(const void *text, int c, size_t size);

/* These keep equal items in order, so that every system writes the same bytes. */
__attribute__((nonnull(4))) void pt_qsort(void *items, size_t count, size_t size,
                                          int (*compare)(const void *, const void *));
void pt_qsort_r(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *, void *), void *context);

static inline void *pt_mempcpy(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}

static inline size_t pt_strnlen(const char *text, size_t limit) {
    const char *end = memchr(text, '\0', limit);
    return end ? (size_t)(end - text) : limit;
}

static inline char *pt_strndup(const char *text, size_t limit) {
    size_t size = pt_strnlen(text, limit);
    char *copy = malloc(size + 1);
    if (copy)
        *(char *)pt_mempcpy(copy, text, size) = '\0';
    return copy;
}

static inline char *pt_strdup(const char *text) { return pt_strndup(text, strlen(text)); }

static inline int pt_ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

/* These two fold only ASCII, whatever the locale. */
static inline int pt_strncasecmp(const char *a, const char *b, size_t limit) {
    for (size_t i = 0; i < limit && (a[i] || b[i]); i++)
        if (pt_ascii_lower(a[i]) != pt_ascii_lower(b[i]))
            return pt_ascii_lower(a[i]) - pt_ascii_lower(b[i]);
    return 0;
}

static inline int pt_strcasecmp(const char *a, const char *b) {
    return pt_strncasecmp(a, b, (size_t)-1);
}

#endif
