#include "profile/raw/part.h"

#include "base/hash.h"
#include "profile/raw/kernels.h"

/* Records are a multiple of 8 bytes, so this many make a whole number of vectors. */
enum { RECORDS_PER_MASK = PT_VECTOR_SIZE / 8 };

typedef struct {
    uint64_t words[9];
} part_shape;

static part_shape shape_of(const pt_raw_part *part) {
    return (part_shape){{part->version, part->reader.pointer_size, part->reader.big_endian,
                         part->record_count, part->counter_count, part->bitmaps.size,
                         part->uniform_counters.size, part->names.size, part->vtable_names.size}};
}

uint64_t pt_raw_part_key(const pt_raw_part *part) {
    part_shape shape = shape_of(part);
    return pt_hash_pair(pt_hash(&shape, sizeof shape),
                        pt_hash(part->binary_ids.data, part->binary_ids.size));
}

static bool keep_bytes(pt_bytes *bytes, pt_arena *arena) {
    bytes->data = pt_arena_copy(arena, bytes->data, bytes->size);
    return bytes->data != NULL;
}

bool pt_raw_part_keep(const pt_raw_part *part, pt_arena *arena, pt_raw_part *copy) {
    *copy = *part;
    copy->counters.data = copy->bitmaps.data = copy->uniform_counters.data = copy->vtables.data =
        NULL;
    return keep_bytes(&copy->binary_ids, arena) && keep_bytes(&copy->records, arena) &&
           keep_bytes(&copy->names, arena) && keep_bytes(&copy->vtable_names, arena);
}

/* Compares all but the two addresses in each record, which move with the program. */
static bool record_bytes_match(const pt_raw_part *a, const pt_raw_part *b) {
    const pt_record_layout *layout = &a->reader.layout;
    uint8_t mask[RECORDS_PER_MASK * UINT8_MAX];
    size_t mask_size = (size_t)RECORDS_PER_MASK * layout->size;
    memset(mask, 0xff, mask_size);
    for (size_t start = 0; start < mask_size; start += layout->size)
        memset(mask + start + layout->function_address, 0, 2 * (size_t)a->reader.pointer_size);
    return pt_kernels_ranked(0)->equal_under_mask(a->records.data, b->records.data, a->records.size,
                                                  (pt_bytes){mask, mask_size});
}

static bool decoded_records_match(const pt_raw_part *a, const pt_raw_part *b) {
    for (size_t i = 0; i < a->record_count; i++) {
        pt_raw_record x = pt_decode_record(&a->reader, a->records.data, i);
        pt_raw_record y = pt_decode_record(&b->reader, b->records.data, i);
        if (x.name_md5 != y.name_md5 || x.hash != y.hash ||
            x.counters_offset != y.counters_offset || x.counter_count != y.counter_count ||
            x.bitmap_offset != y.bitmap_offset || x.bitmap_size != y.bitmap_size ||
            (a->uniform_counters.size && x.uniform_offset != y.uniform_offset) ||
            memcmp(x.site_counts, y.site_counts, sizeof x.site_counts) != 0)
            return false;
    }
    return true;
}

bool pt_raw_parts_match(const pt_raw_part *a, const pt_raw_part *b) {
    part_shape shapes[] = {shape_of(a), shape_of(b)};
    if (memcmp(shapes[0].words, shapes[1].words, sizeof shapes[0].words) != 0 ||
        !pt_bytes_equal(a->binary_ids, b->binary_ids))
        return false;

    /* Before version 8 the deltas and the records hold addresses, which differ between runs. */
    bool same_deltas =
        a->reader.counters_delta == b->reader.counters_delta &&
        (a->bitmaps.size == 0 || a->reader.bitmaps_delta == b->reader.bitmaps_delta) &&
        (a->uniform_counters.size == 0 || a->reader.uniform_delta == b->reader.uniform_delta);
    return (same_deltas ? record_bytes_match(a, b) : decoded_records_match(a, b)) &&
           pt_bytes_equal(a->names, b->names) && pt_bytes_equal(a->vtable_names, b->vtable_names);
}
