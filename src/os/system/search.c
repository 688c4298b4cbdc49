#include "os/system/libc.h"

void *pt_memmem(const void *text, size_t size, const void *part, size_t part_size) {
    const char *at = text;
    if (!part_size)
        return (void *)at;
    if (part_size > size)
        return NULL;
    const char *end = at + (size - part_size) + 1;
    for (; (at = memchr(at, *(const char *)part, (size_t)(end - at))); at++)
        if (memcmp(at, part, part_size) == 0)
            return (void *)at;
    return NULL;
}

void *pt_memrchr(const void *text, int c, size_t size) {
    const unsigned char *bytes = text;
    while (size--)
        if (bytes[size] == (unsigned char)c)
            return (void *)(bytes + size);
    return NULL;
}
