/* xxHash picks its instructions when it is compiled, so this file is built with -mavx2. */
#include "support/content_avx2.h"

#include "support/inlining.h"

#ifdef __x86_64__
#define XXH_INLINE_ALL
#include <xxhash.h>

PT_NOINLINE uint64_t pt_hash_bytes_avx2(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}
#endif
