/*
 * GPU and other device code inside a host binary. OpenMP uses LLVM's offload binaries and HIP uses
 * clang's bundles; either way a section holds any number of them, with zeros in between.
 */
#include "base/inflate.h"
#include "base/text.h"
#include "format/offload_bundle.h"
#include "object/formats.h"

enum {
    WINDOW_SIZE = 4096,
    OFFLOAD_ENTRY_SIZE = 40,
};

static pt_error *add_device_image(pt_image_reader *reader, uint64_t offset, uint64_t size,
                                  pt_string label) {
    pt_image image;
    PT_TRY(pt_reader_inner_image(reader, offset, size, &image));
    image.is_device = true;
    return pt_reader_add_inner(reader, image, label);
}

/* Each of these reads the container at `start`, and gives its size. */

static pt_error *read_offload_binary(pt_image_reader *reader, uint64_t start, pt_cursor header,
                                     uint64_t *size) {
    pt_cursor_skip(&header, 4);
    uint32_t version = pt_cursor_u32(&header);
    *size = pt_cursor_u64(&header);
    uint64_t entries_offset = pt_cursor_u64(&header);
    /* Version 1 has one entry and gives its size here. */
    uint64_t count = version == 1 ? 1 : pt_cursor_u64(&header);
    PT_TRY(pt_cursor_check(&header, "an offload header"));

    pt_cursor entries;
    PT_TRY(pt_reader_load(reader, pt_saturating_add(start, entries_offset),
                          PT_MIN(count, UINT32_MAX) * OFFLOAD_ENTRY_SIZE, &entries));
    while (pt_cursor_left(&entries)) {
        pt_cursor_skip(&entries, OFFLOAD_ENTRY_SIZE - 16); /* kinds, flags and strings */
        uint64_t offset = pt_saturating_add(start, pt_cursor_u64(&entries));
        PT_TRY(add_device_image(reader, offset, pt_cursor_u64(&entries), pt_string_of("device")));
    }
    return NULL;
}

static pt_error *read_bundle(pt_image_reader *reader, uint64_t start, pt_cursor header,
                             uint64_t *size) {
    pt_cursor_skip(&header, sizeof PT_BUNDLE_MAGIC - 1);
    uint64_t count = pt_cursor_u64(&header);
    uint64_t position = *size = header.position;
    for (uint64_t i = 0; i < count; i++) {
        pt_cursor entry, target;
        PT_TRY(pt_reader_load(reader, start + position, sizeof(pt_bundle_entry), &entry));
        uint64_t offset = pt_cursor_u64(&entry);
        uint64_t image_size = pt_cursor_u64(&entry);
        position += sizeof(pt_bundle_entry);
        PT_TRY(pt_reader_load(reader, start + position, pt_cursor_u64(&entry), &target));
        position += target.size;
        PT_TRY(add_device_image(reader, pt_saturating_add(start, offset), image_size,
                                pt_table_string((pt_bytes){target.data, target.size}, 0)));
        *size = PT_MAX(*size, PT_MAX(position, offset + image_size));
    }
    return NULL;
}

static pt_error *read_compressed_bundle(pt_image_reader *reader, uint64_t start, pt_cursor header,
                                        uint64_t *size) {
    pt_compressed_bundle packed;
    if (!pt_read_compressed_bundle(header.data, header.size, &packed)) {
        reader->object->unread_reason =
            "its compressed device code is damaged, or of an unknown version";
        return NULL;
    }
    *size = packed.total_size ? packed.total_size : reader->image.size - start;
    uint64_t stream_size = *size - packed.header_size;

    /* Code for many GPUs can be huge, and the host's own coverage is still worth having. */
    pt_error *excess = pt_check_expansion(stream_size, packed.expanded_size);
    if (excess) {
        pt_error_free(excess);
        reader->object->unread_reason = "its compressed device code expands past the limit; build "
                                        "it for fewer GPUs, or with --no-offload-compress";
        return NULL;
    }
    pt_cursor stream;
    pt_bytes bundle;
    pt_image image;
    PT_TRY(pt_reader_load(reader, start + packed.header_size, stream_size, &stream));
    PT_TRY((packed.method == PT_BUNDLE_ZSTD ? pt_expand_zstd : pt_inflate)(
        (pt_bytes){stream.data, stream.size}, packed.expanded_size, &reader->object->arena,
        &bundle));
    PT_TRY(pt_reader_inner_image(reader, 0, 0, &image));
    PT_TRY(pt_reader_move_to_memory(reader, bundle, &image));
    return pt_reader_add_inner(reader, image, (pt_string){0});
}

pt_error *pt_read_device_images(pt_image_reader *reader) {
    for (uint64_t offset = 0; offset < reader->image.size;) {
        pt_arena_free(&reader->scratch);
        pt_cursor window;
        PT_TRY(pt_reader_peek(reader, offset, WINDOW_SIZE, &window));
        pt_string start = {(const char *)window.data, window.size};
        uint64_t size = 0;
        if (pt_consume_prefix(&start, "\x10\xff\x10\xad"))
            PT_TRY(read_offload_binary(reader, offset, window, &size));
        else if (pt_consume_prefix(&start, PT_BUNDLE_MAGIC))
            PT_TRY(read_bundle(reader, offset, window, &size));
        else if (pt_consume_prefix(&start, PT_COMPRESSED_BUNDLE_MAGIC))
            PT_TRY(read_compressed_bundle(reader, offset, window, &size));
        else
            while (size < window.size && window.data[size] == 0)
                size++;
        if (size == 0)
            break;
        offset = pt_saturating_add(offset, size);
    }
    return NULL;
}
