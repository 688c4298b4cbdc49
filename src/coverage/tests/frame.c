#include "coverage/tests/frame.h"

#include "base/inflate.h"

#include <zstd.h>

void pt_framer_free(pt_framer *framer) {
    ZSTD_freeCCtx(framer->compressor);
    ZSTD_freeDCtx(framer->expander);
    *framer = (pt_framer){0};
}

pt_error *pt_make_frame(pt_framer *framer, pt_bytes bytes, pt_arena *arena, pt_bytes *frame) {
    enum { LEVEL = 1, SKIPPABLE_HEADER_SIZE = 8 };
    size_t least = bytes.size > PT_PLAUSIBLE_SIZE ? bytes.size / PT_PLAUSIBLE_RATIO : 0;
    size_t room = ZSTD_compressBound(bytes.size);
    PT_SCOPED(pt_free_pointer) uint8_t *buffer = malloc(room + SKIPPABLE_HEADER_SIZE + least);
    PT_TRY_ALLOC(buffer);
    PT_TRY_ALLOC(!framer || framer->compressor || (framer->compressor = ZSTD_createCCtx()));
    size_t size =
        framer ? ZSTD_compressCCtx(framer->compressor, buffer, room, bytes.data, bytes.size, LEVEL)
               : ZSTD_compress(buffer, room, bytes.data, bytes.size, LEVEL);
    PT_TRY_ALLOC(!ZSTD_isError(size));
    if (size <= least) { /* so that readers accept it */
        pt_store32_le(buffer + size, ZSTD_MAGIC_SKIPPABLE_START);
        pt_store32_le(buffer + size + sizeof(uint32_t), (uint32_t)least);
        memset(buffer + size + SKIPPABLE_HEADER_SIZE, 0, least);
        size += SKIPPABLE_HEADER_SIZE + least;
    }
    PT_TRY_ALLOC(frame->data = pt_arena_copy(arena, buffer, size));
    frame->size = size;
    return NULL;
}

pt_error *pt_expand_frame(pt_framer *framer, pt_bytes frame, pt_arena *arena, pt_bytes *bytes) {
    uint64_t size = ZSTD_getFrameContentSize(frame.data, frame.size);
    PT_TRY(pt_check_expansion(frame.size, size));
    uint8_t *data = pt_arena_alloc(arena, (size_t)size + 1);
    PT_TRY_ALLOC(data);
    PT_TRY_ALLOC(!framer || framer->expander || (framer->expander = ZSTD_createDCtx()));
    if ((framer ? ZSTD_decompressDCtx(framer->expander, data, (size_t)size, frame.data, frame.size)
                : ZSTD_decompress(data, (size_t)size, frame.data, frame.size)) != size)
        return pt_error_new(PT_ERROR_MALFORMED, "the data of its tests cannot be expanded");
    *bytes = (pt_bytes){data, (size_t)size};
    return NULL;
}
