#include "support/content.h"

#include "format/map_record.h"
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

void pt_content_extend(pt_content *content, const char *piece, size_t size) {
    enum { WORD = 8 };
    bool uniform = size > PT_SCALAR_SIZE && memcmp(piece, piece + WORD, WORD) == 0 &&
                   memcmp(piece, piece + WORD, size - WORD) == 0;
    uint64_t hash = pt_hash_bytes(piece, uniform ? WORD : size);
    if (!content->known) {
        *content = (pt_content){hash, true, uniform};
    } else if (!content->uniform || !uniform || hash != content->hash) {
        uint64_t both[] = {content->hash, hash};
        *content = (pt_content){pt_hash_bytes(both, sizeof both), true, false};
    }
}

pt_content pt_content_of(uintptr_t host, size_t size) {
    static const char zeros[PT_SCALAR_SIZE];
    const char *data = (const char *)host;
    pt_content content = {0};
    if (!size || (size <= PT_SCALAR_SIZE && memcmp(data, zeros, size) == 0))
        return content;
    for (; size > PT_CONTENT_PIECE; data += PT_CONTENT_PIECE, size -= PT_CONTENT_PIECE)
        pt_content_extend(&content, data, PT_CONTENT_PIECE);
    pt_content_extend(&content, data, size);
    return content;
}
