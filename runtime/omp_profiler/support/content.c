#include "support/content.h"

#include "support/content_avx2.h"
#include "support/inlining.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

PT_NOINLINE uint64_t pt_hash_bytes(const void *data, size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return pt_hash_bytes_avx2(data, size);
#endif
    return XXH3_64bits(data, size);
}

pt_content pt_content_of(uintptr_t host, size_t size) {
    if (size <= PT_SCALAR_SIZE)
        return (pt_content){0};
    enum { WORD = 8 };
    const char *data = (const char *)host;
    bool uniform = memcmp(data, data + WORD, size - WORD) == 0;
    return (pt_content){pt_hash_bytes(data, uniform ? WORD : size), true, uniform};
}
