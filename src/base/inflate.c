#include "base/inflate.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    BEST_DEFLATE_RATIO = 1032,
    BEST_ZSTD_RATIO = 32768,
};

pt_error *pt_check_expansion(uint64_t stored_size, uint64_t size) {
    if (size <= PT_PLAUSIBLE_SIZE ||
        (size <= PT_INFLATE_LIMIT && size / PT_PLAUSIBLE_RATIO <= stored_size))
        return NULL;
    return pt_error_new(PT_ERROR_LIMIT,
                        "%" PRIu64 " compressed bytes expand to %" PRIu64
                        ", past the limit of 1 GiB and %d times their size",
                        stored_size, size, PT_PLAUSIBLE_RATIO);
}

static pt_error *make_room(pt_bytes compressed, uint64_t size, unsigned best_ratio, pt_arena *arena,
                           uint8_t **data) {
    PT_TRY(pt_check_expansion(compressed.size, size));
    if (size / best_ratio > compressed.size)
        return pt_error_new(PT_ERROR_MALFORMED, "compressed data is too short for its stated size");
    PT_TRY_ALLOC(*data = pt_arena_alloc(arena, (size_t)size));
    return NULL;
}

static pt_error *damaged(void) {
    return pt_error_new(PT_ERROR_MALFORMED, "compressed data is damaged");
}

pt_error *pt_inflate(pt_bytes compressed, uint64_t size, pt_arena *arena, pt_bytes *expanded) {
    uint8_t *data;
    PT_TRY(make_room(compressed, size, BEST_DEFLATE_RATIO, arena, &data));
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    PT_TRY_ALLOC(decompressor);
    enum libdeflate_result result = libdeflate_zlib_decompress(
        decompressor, compressed.data, compressed.size, data, (size_t)size, NULL);
    libdeflate_free_decompressor(decompressor);
    if (result != LIBDEFLATE_SUCCESS)
        return damaged();
    *expanded = (pt_bytes){data, (size_t)size};
    return NULL;
}

pt_error *pt_expand_zstd(pt_bytes compressed, uint64_t size, pt_arena *arena, pt_bytes *expanded) {
    uint8_t *data;
    PT_TRY(make_room(compressed, size, BEST_ZSTD_RATIO, arena, &data));
    /* As with zlib, whatever follows the stream is not part of it. */
    size_t frame_size = ZSTD_findFrameCompressedSize(compressed.data, compressed.size);
    if (ZSTD_isError(frame_size))
        return damaged();
    size_t result = ZSTD_decompress(data, (size_t)size, compressed.data, frame_size);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return pt_error_no_memory();
    if (result != size)
        return damaged();
    *expanded = (pt_bytes){data, (size_t)size};
    return NULL;
}
