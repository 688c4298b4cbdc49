/*
 * A function that the profile knows gets its name from there. The rest, mostly unused ones, have
 * theirs only in the binary, where finding one means inflating and hashing them all. So that is
 * done once, at the end, and for each translation unit once, however many binaries contain it.
 */
#include "profile/names.h"
#include "base/hash.h"
#include "coverage/llvm/records.h"

/* The section holds a block per translation unit: two sizes, then the text, compressed or not. */
static pt_error *keep_new_blocks(pt_coverage_mapping *mapping, pt_bytes section) {
    for (pt_cursor cursor = pt_cursor_on(section, false); pt_cursor_left(&cursor);) {
        size_t start = cursor.position;
        uint64_t size = pt_cursor_uleb128(&cursor);
        uint64_t compressed_size = size ? pt_cursor_uleb128(&cursor) : 0;
        pt_cursor_skip(&cursor, compressed_size ? compressed_size : size);
        PT_TRY(pt_cursor_check(&cursor, "the function names"));
        pt_bytes block = {section.data + start, cursor.position - start};
        uint64_t key = pt_hash(block.data, block.size);
        uint32_t unused;
        if (pt_map_get(&mapping->name_block_index, key, &unused))
            continue;
        PT_TRY_ALLOC(pt_map_add(&mapping->name_block_index, key, 0));
        pt_put_bytes(&mapping->name_blocks, block.data, block.size);
    }
    return pt_output_finish(&mapping->name_blocks);
}

pt_error *pt_collect_names(pt_coverage_mapping *mapping, const pt_image *image) {
    static const pt_section_kind kinds[] = {PT_SECTION_NAMES, PT_SECTION_CORRELATION_NAMES};
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    for (size_t i = 0; i < PT_COUNT_OF(kinds); i++) {
        pt_bytes section;
        PT_TRY(pt_image_load(image, kinds[i], &arena, &section));
        pt_mutex_lock(&mapping->lock);
        pt_error *error = keep_new_blocks(mapping, section);
        pt_mutex_unlock(&mapping->lock);
        PT_TRY(error);
    }
    return NULL;
}

pt_error *pt_look_up_names(const pt_coverage_mapping *mapping, pt_profile *names) {
    pt_bytes blocks = pt_bytes_of_string(pt_output_text(&mapping->name_blocks));
    return pt_error_in_file(
        pt_decode_names(blocks, PT_NAMES_OF_SYMBOLS, mapping->options.threads, names),
        mapping->binaries.count == 1 ? mapping->binaries.items[0].path : "one of the objects");
}
