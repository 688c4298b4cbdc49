/*
 * Clang's offload bundles, which hold a HIP program's code for each kind of GPU. Freestanding.
 *
 * A bundle is its magic, a u64 count, and that many entries, each followed by its id. An id reads
 * "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-". A compressed bundle is a header, and then one zlib or
 * zstd stream that expands to a bundle. All numbers are little-endian.
 */
#ifndef PT_FORMAT_OFFLOAD_BUNDLE_H
#define PT_FORMAT_OFFLOAD_BUNDLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PT_BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define PT_COMPRESSED_BUNDLE_MAGIC "CCOB"

typedef struct {
    uint64_t offset; /* from the bundle's start */
    uint64_t size;
    uint64_t id_size;
} pt_bundle_entry;

enum { PT_BUNDLE_ZLIB, PT_BUNDLE_ZSTD };

typedef struct {
    unsigned method;
    size_t header_size;
    uint64_t total_size; /* with the header; zero in version 1, which does not state it */
    uint64_t expanded_size;
} pt_compressed_bundle;

static inline uint64_t pt_bundle_number(const uint8_t *at, size_t size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | at[size];
    return value;
}

/*
 * The header is the magic, a u16 version, a u16 method, the sizes, and a u64 hash. The sizes have
 * 32 bits before version 3. False if it is cut short, contradicts itself or is of an unknown kind.
 */
static inline bool pt_read_compressed_bundle(const uint8_t *data, size_t size,
                                             pt_compressed_bundle *bundle) {
    enum { VERSION_AT = 4, METHOD_AT = 6, SIZES_AT = 8, HASH_SIZE = 8, LAST_VERSION = 3 };
    uint64_t version = size < SIZES_AT ? 0 : pt_bundle_number(data + VERSION_AT, 2);
    size_t expanded_width = version >= 3 ? 8 : 4, total_width = version >= 2 ? expanded_width : 0;
    bundle->header_size = SIZES_AT + total_width + expanded_width + HASH_SIZE;
    if (version < 1 || version > LAST_VERSION || size < bundle->header_size)
        return false;
    bundle->method = (unsigned)pt_bundle_number(data + METHOD_AT, 2);
    bundle->total_size = pt_bundle_number(data + SIZES_AT, total_width);
    bundle->expanded_size = pt_bundle_number(data + SIZES_AT + total_width, expanded_width);
    return bundle->method <= PT_BUNDLE_ZSTD &&
           (version == 1 || bundle->total_size >= bundle->header_size);
}

#endif
