#include "profile/raw/part.h"

#include "profile/combine.h"

#include <inttypes.h>

static bool is_raw_magic(uint64_t magic) {
    uint64_t swapped = __builtin_bswap64(magic);
    return magic == PT_RAW_MAGIC_64 || magic == PT_RAW_MAGIC_32 || swapped == PT_RAW_MAGIC_64 ||
           swapped == PT_RAW_MAGIC_32;
}

bool pt_find_raw_part(pt_cursor *file) {
    while (pt_cursor_left(file) >= 8 && pt_load64(file->data + file->position, false) == 0)
        file->position += 8;
    while (pt_cursor_left(file) && file->data[file->position] == 0)
        file->position++;
    return pt_cursor_left(file) > 0;
}

/* Fields that the version lacks are left zero. */
static pt_error *read_header(pt_cursor *file, uint64_t *fields, pt_record_reader *reader) {
    size_t start = file->position;
    file->big_endian = false;
    uint64_t magic = pt_cursor_u64(file);
    PT_TRY(pt_cursor_check(file, "a header"));
    if (!is_raw_magic(magic))
        return pt_error_at(PT_ERROR_MALFORMED, start, "stray bytes follow a raw profile");
    file->big_endian = magic != PT_RAW_MAGIC_64 && magic != PT_RAW_MAGIC_32;
    magic = file->big_endian ? __builtin_bswap64(magic) : magic;

    fields[PT_RAW_VERSION] = pt_cursor_u64(file);
    PT_TRY(pt_cursor_check(file, "a header"));
    const pt_raw_format *format = pt_raw_format_of(fields[PT_RAW_VERSION]);
    if (!format)
        return pt_error_new(PT_ERROR_UNSUPPORTED,
                            "raw profile version %" PRIu64
                            " is not supported; proftally reads 4, 5 and 7 to %d",
                            fields[PT_RAW_VERSION] & PT_VERSION_MASK, PT_RAW_NEWEST_VERSION);
    for (unsigned field = PT_RAW_VERSION + 1; field < PT_RAW_FIELD_COUNT; field++)
        if (pt_raw_has(format, field))
            fields[field] = pt_cursor_u64(file);

    unsigned pointer_size = magic == PT_RAW_MAGIC_64 ? 8 : 4;
    *reader = (pt_record_reader){.format = format,
                                 .layout = pt_record_layout_of(format, pointer_size),
                                 .pointer_size = pointer_size,
                                 .big_endian = file->big_endian,
                                 .relative = format->relative,
                                 .counters_delta = fields[PT_RAW_COUNTERS_DELTA],
                                 .bitmaps_delta = fields[PT_RAW_BITMAPS_DELTA],
                                 .uniform_delta = fields[PT_RAW_UNIFORM_DELTA]};
    return pt_cursor_check(file, "a header");
}

static uint64_t padding_after(uint64_t size) { return -size % 8; }

/* On Windows a one-byte marker starts the counter section, so the counters are not aligned. */
static void skip_section_marker(pt_raw_part *part) {
    if (part->record_count == 0 || part->counter_count == 0 || pt_counter_size(part) == 1)
        return;
    size_t skew = pt_decode_record(&part->reader, part->records.data, 0).counters_offset % 8;
    if (skew == 0)
        return;
    part->counters = (pt_bytes){part->counters.data + skew, part->counters.size - 8};
    part->counter_count--;
    part->reader.counters_delta += skew;
}

pt_error *pt_read_raw_part(pt_cursor *file, pt_raw_part *part) {
    uint64_t fields[PT_RAW_FIELD_COUNT] = {0};
    *part = (pt_raw_part){0};
    PT_TRY(read_header(file, fields, &part->reader));
    part->version = fields[PT_RAW_VERSION];

    const struct {
        const char *name;
        pt_bytes *bytes;
        uint64_t count;
        size_t item_size;
        uint64_t padding;
    } sections[] = {
        {"the binary ids", &part->binary_ids, fields[PT_RAW_BINARY_IDS_SIZE], 1, 0},
        {"the function records", &part->records, fields[PT_RAW_RECORD_COUNT],
         part->reader.layout.size, fields[PT_RAW_PADDING_BEFORE_COUNTERS]},
        {"the counters", &part->counters, fields[PT_RAW_COUNTER_COUNT], pt_counter_size(part),
         fields[PT_RAW_PADDING_AFTER_COUNTERS]},
        {"the bitmaps", &part->bitmaps, fields[PT_RAW_BITMAPS_SIZE], 1,
         fields[PT_RAW_PADDING_AFTER_BITMAPS]},
        {"the uniform counters", &part->uniform_counters, fields[PT_RAW_UNIFORM_COUNT], 8,
         fields[PT_RAW_PADDING_AFTER_UNIFORM]},
        {"the function names", &part->names, fields[PT_RAW_NAMES_SIZE], 1,
         padding_after(fields[PT_RAW_NAMES_SIZE])},
        {"the vtable records", &part->vtables, fields[PT_RAW_VTABLE_COUNT],
         pt_vtable_record_size(part->reader.pointer_size), 0},
        {"the vtable names", &part->vtable_names, fields[PT_RAW_VTABLE_NAMES_SIZE], 1,
         padding_after(fields[PT_RAW_VTABLE_NAMES_SIZE])},
    };
    for (size_t i = 0; i < PT_COUNT_OF(sections); i++) {
        *sections[i].bytes = pt_cursor_array(file, sections[i].count, sections[i].item_size);
        pt_cursor_skip(file, sections[i].padding);
        PT_TRY(pt_cursor_check(file, sections[i].name));
    }
    part->record_count = (size_t)fields[PT_RAW_RECORD_COUNT];
    part->counter_count = (size_t)fields[PT_RAW_COUNTER_COUNT];
    part->bytes_after = pt_cursor_left(file);
    skip_section_marker(part);
    return NULL;
}

pt_error *pt_set_raw_kind(pt_profile *profile, const pt_raw_part *part) {
    if (part->version & PT_VARIANT_MEMPROF)
        return pt_foreign_profile_error("memprof");
    profile->form = PT_FORM_RAW;
    profile->version = part->reader.format->version;
    /* A module without instrumented code cannot know which kind the others have. */
    if (part->record_count == 0 && part->counter_count == 0)
        return NULL;

    uint64_t variant = part->version & ~PT_VERSION_MASK;
    if (profile->kind_is_known)
        PT_TRY(pt_check_kinds_mix(variant, profile->variant, "an earlier part of the file"));
    profile->variant |= variant;
    profile->kind_is_known = true;
    profile->producers |= pt_raw_producer(profile->version);
    return NULL;
}
