#include "base/hash.h"

#include <md5.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t pt_hash(const void *data, size_t size) { return XXH3_64bits(size ? data : "", size); }

uint64_t pt_stored_hash(pt_string text) { return pt_hash(text.data, text.size); }

uint64_t pt_md5(pt_string text) {
    MD5_CTX context;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&context);
    if (text.size)
        MD5Update(&context, (const uint8_t *)text.data, text.size);
    MD5Final(digest, &context);
    return pt_load64(digest, false);
}
