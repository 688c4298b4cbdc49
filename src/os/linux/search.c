#include "os/system/libc.h"

void *pt_memmem(const void *text, size_t size, const void *part, size_t part_size) {
    return memmem(text, size, part, part_size);
}

void *pt_memrchr(const void *text, int c, size_t size) { return memrchr(text, c, size); }
