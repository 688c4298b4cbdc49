#include "base/inflate.h"

#include <inttypes.h>
#include <libdeflate.h>

enum {
    BEST_DEFLATE_RATIO = 1032,
    /* The most repetitive real tables, C++ names, shrink about 30 times. */
    RATIO_LIMIT = 250,
    HARMLESS_SIZE = 16 << 20,
};

pt_error *pt_check_expansion(uint64_t stored_size, uint64_t size) {
    if (size <= HARMLESS_SIZE || (size <= PT_INFLATE_LIMIT && size / RATIO_LIMIT <= stored_size))
        return NULL;
    return pt_error_new(PT_ERROR_LIMIT,
                        "%" PRIu64 " compressed bytes expand to %" PRIu64
                        ", past the limit of 1 GiB and %d times their size",
                        stored_size, size, RATIO_LIMIT);
}

pt_error *pt_inflate(pt_bytes compressed, uint64_t size, pt_arena *arena, pt_bytes *expanded) {
    PT_TRY(pt_check_expansion(compressed.size, size));
    if (size / BEST_DEFLATE_RATIO > compressed.size)
        return pt_error_new(PT_ERROR_MALFORMED, "compressed data is too short for its stated size");

    uint8_t *data = pt_arena_alloc(arena, (size_t)size);
    PT_TRY_ALLOC(data);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    PT_TRY_ALLOC(decompressor);
    enum libdeflate_result result = libdeflate_zlib_decompress(
        decompressor, compressed.data, compressed.size, data, (size_t)size, NULL);
    libdeflate_free_decompressor(decompressor);
    if (result != LIBDEFLATE_SUCCESS)
        return pt_error_new(PT_ERROR_MALFORMED, "compressed data is damaged");
    *expanded = (pt_bytes){data, (size_t)size};
    return NULL;
}
