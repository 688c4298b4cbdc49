/*
 * A function that the profile knows gets its name from there. The rest, mostly unused ones, have
 * theirs only in the binary, where finding one means inflating and hashing them all. So that is
 * done once, at the end, and for each translation unit once, however many binaries contain it.
 */
#include "profile/names.h"
#include "base/hash.h"
#include "coverage/llvm/loader.h"

/* The section holds a block per translation unit: two sizes, then the text, compressed or not. */
static pt_error *keep_new_blocks(pt_loader *loader, pt_bytes section) {
    for (pt_cursor cursor = pt_cursor_on(section, false); pt_cursor_left(&cursor);) {
        size_t start = cursor.position;
        uint64_t size = pt_cursor_uleb128(&cursor);
        uint64_t compressed_size = size ? pt_cursor_uleb128(&cursor) : 0;
        pt_cursor_skip(&cursor, compressed_size ? compressed_size : size);
        PT_TRY(pt_cursor_check(&cursor, "the function names"));
        pt_bytes block = {section.data + start, cursor.position - start};
        uint64_t key = pt_hash(block.data, block.size);
        uint32_t unused;
        if (pt_map_get(&loader->name_block_index, key, &unused))
            continue;
        PT_TRY_ALLOC(pt_map_add(&loader->name_block_index, key, 0));
        pt_put_bytes(&loader->name_blocks, block.data, block.size);
    }
    return pt_output_finish(&loader->name_blocks);
}

pt_error *pt_collect_names(pt_loader *loader, const pt_image *image) {
    static const pt_section_kind kinds[] = {PT_SECTION_NAMES, PT_SECTION_CORRELATION_NAMES};
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    for (size_t i = 0; i < PT_COUNT_OF(kinds); i++) {
        pt_bytes section;
        PT_TRY(pt_image_load(image, kinds[i], &arena, &section));
        pthread_mutex_lock(&loader->lock);
        pt_error *error = keep_new_blocks(loader, section);
        pthread_mutex_unlock(&loader->lock);
        PT_TRY(error);
    }
    return NULL;
}

pt_error *pt_find_names(pt_loader *loader) {
    PT_SCOPED(pt_vector_release) pt_records nameless = {0};
    for (size_t i = 0; i < loader->ordered.count && !loader->options->skip_names; i++)
        if (!loader->ordered.items[i]->claims)
            PT_TRY_ALLOC(PT_PUSH(&nameless, loader->ordered.items[i]));
    if (nameless.count == 0)
        return NULL;

    PT_SCOPED(pt_profile_free) pt_profile names = {0}; /* only for its symbols */
    PT_TRY_ALLOC(pt_profile_reserve(&names, 0, nameless.count));
    for (size_t i = 0; i < nameless.count; i++)
        PT_TRY_ALLOC(pt_profile_add_symbol(&names, nameless.items[i]->name_md5, (pt_string){0}));
    pt_bytes blocks = {(const uint8_t *)loader->name_blocks.data, loader->name_blocks.size};
    PT_TRY(pt_error_in_file(
        pt_decode_names(blocks, PT_NAMES_OF_SYMBOLS, loader->options->threads, &names),
        loader->input_count == 1 ? loader->inputs[0].path : "one of the objects"));
    for (size_t i = 0; i < nameless.count; i++)
        nameless.items[i]->name = pt_profile_name(&names, nameless.items[i]->name_md5);
    pt_arena_adopt(&loader->coverage->arena, &names.arena);
    return NULL;
}

pt_string pt_record_name(const pt_record *record) {
    const pt_claim *claim = record->claims;
    if (!claim)
        return record->name;
    return claim->counts ? claim->counts->name : pt_profile_name(claim->profile, record->name_md5);
}
