#include "core/merge.h"

#include "core/write.h"

typedef struct {
    pt_range rest;
    bool failed;
} reader;

static pt_range take(reader *input, uint64_t count, size_t item_size) {
    /* No item is larger than 128 bytes, and checking by shifts needs no division. */
    bool fits = count <= input->rest.size && count <= UINT64_MAX >> 7;
    uint64_t size = 0;
    for (; fits && item_size; item_size >>= 1, count += count)
        size += item_size & 1 ? count : 0;
    if (!fits || size > input->rest.size) {
        input->failed = true;
        size = 0;
    }
    pt_range taken = {input->rest.begin, (size_t)size};
    input->rest.begin += taken.size;
    input->rest.size -= taken.size;
    return taken;
}

static pt_range take_padded(reader *input, uint64_t count, size_t item_size) {
    pt_range taken = take(input, count, item_size);
    take(input, pt_padding(taken.size, 8), 1);
    return taken;
}

static pt_range first_build_id(pt_range ids) {
    reader input = {ids, false};
    pt_range size = take(&input, 1, 8);
    return take(&input, input.failed ? 0 : *(const pt_any_u64 *)size.begin, 1);
}

bool pt_read_sections(pt_range bytes, pt_module *profile, pt_range *rest) {
    const pt_any_u64 *header = (const pt_any_u64 *)bytes.begin;
    if (bytes.size < 16 || header[0] != PT_RAW_MAGIC_NATIVE ||
        !pt_module_set_version(profile, header[1]))
        return false;
    reader input = {bytes, false};
    take(&input, pt_raw_field_offset(profile->format, PT_RAW_FIELD_COUNT), 1);
    if (input.failed)
        return false;
    uint64_t fields[PT_RAW_FIELD_COUNT];
    for (unsigned field = 0; field < PT_RAW_FIELD_COUNT; field++)
        fields[field] = pt_raw_has(profile->format, (pt_raw_field)field) ? *header++ : 0;

    profile->build_id = first_build_id(take(&input, fields[PT_RAW_BINARY_IDS_SIZE], 1));
    profile->records = take(&input, fields[PT_RAW_RECORD_COUNT], profile->layout.size);
    take(&input, fields[PT_RAW_PADDING_BEFORE_COUNTERS], 1);
    profile->counters = take(&input, fields[PT_RAW_COUNTER_COUNT], pt_counter_size(profile));
    take(&input, fields[PT_RAW_PADDING_AFTER_COUNTERS], 1);
    profile->bitmaps = take(&input, fields[PT_RAW_BITMAPS_SIZE], 1);
    take(&input, fields[PT_RAW_PADDING_AFTER_BITMAPS], 1);
    profile->uniform_counters = take(&input, fields[PT_RAW_UNIFORM_COUNT], 8);
    take(&input, fields[PT_RAW_PADDING_AFTER_UNIFORM], 1);
    profile->names = take_padded(&input, fields[PT_RAW_NAMES_SIZE], 1);
    profile->vtables =
        take_padded(&input, fields[PT_RAW_VTABLE_COUNT], pt_vtable_record_size(sizeof(void *)));
    profile->vtable_names = take_padded(&input, fields[PT_RAW_VTABLE_NAMES_SIZE], 1);

    profile->counters_delta = (uintptr_t)fields[PT_RAW_COUNTERS_DELTA];
    profile->bitmaps_delta = (uintptr_t)fields[PT_RAW_BITMAPS_DELTA];
    profile->uniform_delta = (uintptr_t)fields[PT_RAW_UNIFORM_DELTA];
    profile->write_records = NULL;
    profile->write_values = NULL;
    *rest = input.rest;
    return !input.failed;
}

/* Checks that the next block has exactly the record's sites, and steps over it. */
static bool take_block(reader *input, const pt_module *profile, const uint8_t *record,
                       unsigned kind_count) {
    const pt_any_u32 *header = (const pt_any_u32 *)take(input, 1, 8).begin;
    if (input->failed || header[0] < 8 || header[0] % 8 || header[1] != kind_count)
        return false;
    reader block = {take(input, header[0] - 8, 1), false};
    for (unsigned kind = 0; kind < profile->format->value_kinds; kind++) {
        unsigned sites = pt_site_count(profile, record, kind);
        if (!sites)
            continue;
        header = (const pt_any_u32 *)take(&block, 1, 8).begin;
        if (block.failed || header[0] != kind || header[1] != sites)
            return false;
        pt_range sizes = take_padded(&block, sites, 1);
        size_t value_count = 0;
        for (size_t site = 0; site < sizes.size; site++)
            value_count += sizes.begin[site];
        take(&block, value_count, 16);
    }
    return !block.failed && !input->failed;
}

bool pt_find_values(const pt_module *module, pt_range *values) {
    reader input = {*values, false};
    PT_FOR_EACH_RECORD(record, module) {
        unsigned kind_count = pt_kinds_with_sites(module, record);
        if (kind_count && !take_block(&input, module, record, kind_count))
            return false;
    }
    values->size -= input.rest.size;
    return true;
}

bool pt_read_profile(pt_range bytes, pt_module *profile, pt_range *values) {
    return pt_read_sections(bytes, profile, values) && pt_find_values(profile, values);
}

static bool same_bytes(const uint8_t *a, const uint8_t *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

bool pt_same_functions(const pt_module *a, const pt_module *b) {
    if (a->version != b->version || a->records.size != b->records.size ||
        a->counters.size != b->counters.size || a->bitmaps.size != b->bitmaps.size ||
        a->uniform_counters.size != b->uniform_counters.size || a->names.size != b->names.size)
        return false;
    const pt_record_layout *layout = &a->layout;
    size_t sizes_end = layout->site_counts + 2U * a->format->value_kinds;
    PT_FOR_EACH_RECORD(record, a) {
        const uint8_t *other = b->records.begin + (record - a->records.begin);
        if (!same_bytes(record, other, PT_RECORD_HASH + 8) ||
            !same_bytes(record + layout->counter_count, other + layout->counter_count,
                        sizes_end - layout->counter_count) ||
            pt_counters_offset(a, record) != pt_counters_offset(b, other))
            return false;
    }
    return true;
}

/* These three store only what changes, which leaves the idle pages of a mapped file clean. */
static void add_words(uint8_t *to, const uint8_t *from, size_t size) {
    pt_any_u64 *sums = (pt_any_u64 *)to;
    const pt_any_u64 *counts = (const pt_any_u64 *)from;
    for (size_t i = 0; i < size / 8; i++) {
        uint64_t count = counts[i];
        if (count) {
            uint64_t sum = sums[i] + count;
            sums[i] = sum < count ? UINT64_MAX : sum;
        }
    }
}

void pt_add_counters(const pt_module *module, uint8_t *to, const uint8_t *from, size_t size) {
    if (pt_counter_size(module) == 8) {
        add_words(to, from, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        if (from[i] != 0xff)
            to[i] &= from[i];
}

void pt_add_bitmaps(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (from[i])
            to[i] |= from[i];
}

void pt_module_add(const pt_module *to, const pt_module *from) {
    pt_add_counters(to, to->counters.begin, from->counters.begin, to->counters.size);
    pt_add_bitmaps(to->bitmaps.begin, from->bitmaps.begin, to->bitmaps.size);
    add_words(to->uniform_counters.begin, from->uniform_counters.begin, to->uniform_counters.size);
}
