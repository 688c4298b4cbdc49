#ifndef PT_BASE_HASH_H
#define PT_BASE_HASH_H

#include "base/bytes.h"

/* For hash maps. Never stored in a file. */
uint64_t pt_hash(const void *data, size_t size);

/* XXH3 in 64 bits, for hashes that files hold. */
uint64_t pt_stored_hash(pt_string text);

/* The first eight bytes of the MD5 digest, little-endian: how LLVM's formats refer to a name. */
uint64_t pt_md5(pt_string text);

static inline uint64_t pt_hash_pair(uint64_t a, uint64_t b) {
    return a ^ (b ^ b >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

/* Sets `digests[i]` to pt_md5(texts[i]). Sixteen texts at a time share the vector lanes. */
void pt_md5_batch(const pt_string *texts, size_t count, uint64_t *digests);

#endif
