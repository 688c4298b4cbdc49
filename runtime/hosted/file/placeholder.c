#include "hosted/file/placeholder.h"

#include "core/write.h"

#include <string.h>

/*
 * llvm-profdata 13 to 15 cannot read a profile without records. In their versions a placeholder has
 * one function that never ran, and hides the bytes in that function's value block.
 */
static const char dummy_name[] = "\x0a\x00unfinished"; /* its size, uncompressed */
#define DUMMY_MD5 UINT64_C(0x2691879f60937993)
enum { LAST_VERSION_THAT_NEEDS_RECORDS = 8 };

static void write_with_dummy(pt_module *empty, size_t span, pt_sink *sink) {
    uint64_t record[8] = {DUMMY_MD5};
    uint8_t counters[16]; /* enough for a timestamp too */
    memset(counters, pt_blank_counter_byte(empty), sizeof counters);
    *(pt_any_u32 *)((uint8_t *)record + empty->layout.counter_count) =
        (uint32_t)(sizeof counters / pt_counter_size(empty));
    *(pt_any_u16 *)((uint8_t *)record + empty->layout.site_counts) = 1;
    empty->records = (pt_range){(uint8_t *)record, empty->layout.size};
    empty->counters = (pt_range){counters, sizeof counters};
    empty->names = (pt_range){(uint8_t *)dummy_name, sizeof dummy_name - 1};

    pt_range *room = sink->context;
    pt_write_profile(empty, sink);
    enum { BLOCK_SIZE = 24 };
    *(pt_any_u32 *)(room->begin - BLOCK_SIZE) = (uint32_t)(span - (sink->size - BLOCK_SIZE));
    empty->records = empty->counters = (pt_range){0};
}

size_t pt_make_placeholder(uint8_t bytes[PT_PLACEHOLDER_SIZE], const pt_module *module,
                           size_t span) {
    pt_module empty = {0};
    pt_module_set_version(&empty, module->version);
    pt_range room = {bytes, PT_PLACEHOLDER_SIZE};
    pt_sink sink = {.put = pt_put_in_range, .context = &room};
    if (module->format->version <= LAST_VERSION_THAT_NEEDS_RECORDS) {
        write_with_dummy(&empty, span, &sink);
    } else {
        size_t header_size = pt_raw_field_offset(module->format, PT_RAW_FIELD_COUNT);
        pt_write_header(&empty, &(pt_paddings){.after_counters = span - header_size}, &sink);
    }
    return sink.size;
}

size_t pt_placeholder_span(const pt_module *profile, const uint8_t *start, pt_range after_names) {
    size_t names_end = (uintptr_t)after_names.begin - (uintptr_t)start;
    if (!profile->records.size && !profile->counters.size)
        return names_end;
    if (names_end + 8 > PT_PLACEHOLDER_SIZE || profile->names.size != sizeof dummy_name - 1 ||
        memcmp(profile->names.begin, dummy_name, profile->names.size) != 0)
        return 0;
    size_t block_size = *(const pt_any_u32 *)after_names.begin;
    return block_size <= after_names.size ? names_end + block_size : 0;
}
