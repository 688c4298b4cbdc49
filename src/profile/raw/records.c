#include "profile/raw/records.h"

/* The distance from a section's start to what a record's pointer field refers to. */
static uint64_t section_offset(const pt_record_reader *reader, const uint8_t *field,
                               uint64_t record_offset, uint64_t delta) {
    uint64_t base = reader->relative ? record_offset - delta : -delta;
    if (reader->pointer_size == 4)
        return (uint32_t)(pt_load32(field, reader->big_endian) + base);
    return pt_load64(field, reader->big_endian) + base;
}

pt_raw_record pt_decode_record(const pt_record_reader *reader, const uint8_t *records,
                               size_t index) {
    const pt_record_layout *layout = &reader->layout;
    bool big_endian = reader->big_endian;
    size_t offset = index * layout->size;
    const uint8_t *at = records + offset;
    uint32_t bitmap_size =
        layout->bitmap_size ? pt_load32(at + layout->bitmap_size, big_endian) : 0;
    const uint8_t *sites = at + layout->site_counts;
    bool has_vtable_sites = reader->format->value_kinds > PT_VALUE_VTABLE;

    return (pt_raw_record){
        .name_md5 = pt_load64(at + PT_RECORD_NAME_MD5, big_endian),
        .hash = pt_load64(at + PT_RECORD_HASH, big_endian),
        .counters_offset =
            section_offset(reader, at + layout->counters, offset, reader->counters_delta),
        .bitmap_offset =
            bitmap_size ? section_offset(reader, at + layout->bitmap, offset, reader->bitmaps_delta)
                        : 0,
        .uniform_offset = layout->uniform_counters
                              ? section_offset(reader, at + layout->uniform_counters, offset,
                                               reader->uniform_delta)
                              : 0,
        .counter_count = pt_load32(at + layout->counter_count, big_endian),
        .bitmap_size = bitmap_size,
        .site_counts = {pt_load16(sites, big_endian), pt_load16(sites + 2, big_endian),
                        has_vtable_sites ? pt_load16(sites + 4, big_endian) : 0},
    };
}
