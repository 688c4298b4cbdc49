#include "base/inflate.h"

#include <inttypes.h>
#include <libdeflate.h>

enum { BEST_DEFLATE_RATIO = 1032 };

pt_error *pt_inflate(pt_bytes compressed, uint64_t size, pt_arena *arena, pt_bytes *expanded) {
    if (size > PT_INFLATE_LIMIT)
        return pt_error_new(PT_ERROR_LIMIT,
                            "compressed data expands to %" PRIu64 " bytes, past the limit of 1 GiB",
                            size);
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
