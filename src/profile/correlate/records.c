#include "profile/correlate/records.h"

#include "base/output.h"
#include "profile/names.h"
#include "profile/raw/records.h"

#include <inttypes.h>

void pt_record_warnings_finish(pt_record_warnings *warnings) {
    uint64_t hidden = warnings->count - warnings->limit;
    if (warnings->limit && warnings->count > warnings->limit)
        pt_error_free(PT_SAY_WARNING(warnings->messenger,
                                     "%" PRIu64 " more damaged record%s passed over", hidden,
                                     pt_plural(hidden)));
}

typedef struct {
    PT_VECTOR(pt_raw_record) records;
    pt_map by_counters;
    pt_output names; /* joined; only for debug info */
} collection;

static void collection_free(collection *found) {
    PT_VECTOR_FREE(&found->records);
    pt_map_free(&found->by_counters);
    pt_output_free(&found->names);
}

/* Keeps one record for each run of counters: every unit that uses an inline function has a copy. */
static pt_error *collect(collection *found, pt_raw_record record) {
    uint32_t earlier;
    if (pt_map_get(&found->by_counters, record.counters_offset, &earlier))
        return NULL;
    /* The runtime cannot reach these records, so it writes no values for them. */
    memset(record.site_counts, 0, sizeof record.site_counts);
    PT_TRY_ALLOC(pt_map_add(&found->by_counters, record.counters_offset, found->records.count) &&
                 PT_PUSH(&found->records, record));
    return NULL;
}

static pt_error *hand_over(const collection *found, const pt_image *image, pt_arena *arena,
                           pt_correlation *result) {
    result->record_count = found->records.count;
    result->records =
        pt_arena_copy(arena, found->records.items, found->records.count * sizeof(pt_raw_record));
    PT_TRY_ALLOC(result->records);
    /* A Windows section also ends with a marker and padding, so its size says little. */
    result->counters_size =
        image->format == PT_IMAGE_COFF ? 0 : pt_profiled_range(image, PT_SECTION_COUNTERS).size;
    return NULL;
}

static pt_error *collect_probe(void *context, const pt_probe *probe) {
    collection *found = context;
    size_t before = found->records.count;
    PT_TRY(collect(found, probe->record));
    if (found->records.count > before) {
        pt_put_repeated(&found->names, PT_NAME_SEPARATOR, before > 0);
        pt_put(&found->names, probe->name);
    }
    return NULL;
}

static pt_error *encode_names(const pt_output *joined, pt_arena *arena, pt_bytes *section) {
    PT_SCOPED(pt_output_free) pt_output block = {0};
    pt_put_name_block(&block, pt_output_text(joined));
    PT_TRY(pt_output_finish(&block));
    *section = (pt_bytes){pt_arena_copy(arena, block.data, block.size), block.size};
    PT_TRY_ALLOC(section->data);
    return NULL;
}

pt_error *pt_records_from_debug_info(const pt_image *image, pt_record_warnings *warnings,
                                     pt_arena *arena, pt_correlation *found) {
    PT_SCOPED(collection_free) collection all = {0};
    PT_TRY(pt_visit_probes(image, &(pt_probe_visitor){collect_probe, &all, .warnings = warnings}));
    PT_TRY(pt_output_finish(&all.names));
    PT_TRY(encode_names(&all.names, arena, &found->names));
    return hand_over(&all, image, arena, found);
}

/* Decodes addresses as they stand, not as offsets. */
static pt_record_reader reader_for(const pt_image *image, const pt_raw_format *format) {
    return (pt_record_reader){.format = format,
                              .layout = pt_record_layout_of(format, image->pointer_size),
                              .pointer_size = image->pointer_size,
                              .big_endian = image->big_endian};
}

/* The last record may lack its padding; this supplies it. */
static pt_error *load_records(const pt_image *image, pt_section_kind kind, pt_arena *arena,
                              pt_bytes *records) {
    PT_TRY(pt_image_load(image, kind, arena, records));
    size_t padded_size = (size_t)pt_align_up(records->size, 8);
    if (padded_size > records->size) {
        uint8_t *padded = PT_ARENA_NEW(arena, uint8_t, padded_size);
        PT_TRY_ALLOC(padded);
        *records = (pt_bytes){memcpy(padded, records->data, records->size), padded_size};
    }
    return NULL;
}

static pt_error *collect_sections(const pt_image *image, const pt_raw_format *format,
                                  pt_record_warnings *warnings, collection *all) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes records;
    PT_TRY(load_records(image, PT_SECTION_CORRELATION_RECORDS, &scratch, &records));
    pt_record_reader reader = reader_for(image, format);
    if (records.size % reader.layout.size)
        return pt_error_new(PT_ERROR_INCOMPATIBLE,
                            "unable to correlate profile: its records are not those of raw "
                            "version %u, so another compiler built it",
                            format->version);

    pt_address_range counters = pt_profiled_range(image, PT_SECTION_COUNTERS);
    pt_address_range bitmaps = pt_profiled_range(image, PT_SECTION_BITMAPS);
    for (size_t i = 0; i < records.size / reader.layout.size; i++) {
        pt_raw_record record = pt_decode_record(&reader, records.data, i);
        uint64_t address = record.counters_offset;
        record.counters_offset -= counters.start;
        record.bitmap_offset = record.bitmap_size ? record.bitmap_offset - bitmaps.start : 0;
        if (record.counters_offset < counters.size)
            PT_TRY(collect(all, record));
        else if (!pt_is_discarded(image, address))
            pt_warn_of_record(warnings, image,
                              pt_error_new(PT_ERROR_MALFORMED,
                                           "record %zu has its counters at 0x%" PRIx64
                                           ", outside their section",
                                           i, address));
    }
    if (all->records.count == 0)
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "unable to correlate profile: it has no correlation records; they come "
                            "from -mllvm -profile-correlate=binary, and stripping removes them");
    return NULL;
}

pt_error *pt_records_from_sections(const pt_image *image, const pt_raw_format *format,
                                   pt_record_warnings *warnings, pt_arena *arena,
                                   pt_correlation *found) {
    PT_SCOPED(collection_free) collection all = {0};
    PT_TRY(pt_error_in_file(collect_sections(image, format, warnings, &all), image->name));
    PT_TRY(pt_image_load(image, PT_SECTION_CORRELATION_NAMES, arena, &found->names));
    return hand_over(&all, image, arena, found);
}

/* On Windows, records of all zeros mark the section's ends and pad between units. */
static bool is_blank(const pt_record_reader *reader, pt_bytes records, size_t index) {
    static const uint8_t zeros[UINT8_MAX];
    return memcmp(records.data + index * reader->layout.size, zeros, reader->layout.size) == 0;
}

/* Our runtime's marks are no whole records. A record starts with an MD5, which is not zero. */
static pt_bytes without_marks(pt_bytes records, size_t record_size) {
    while (records.size >= 8 && !pt_load64(records.data, false))
        records = (pt_bytes){records.data + 8, records.size - 8};
    while (records.size % record_size && !records.data[records.size - 1])
        records.size--;
    return records;
}

/*
 * A binary need not say which compiler built it. But read with any other record size, the names'
 * MD5s would not be where records start.
 */
static bool fits(const pt_record_reader *reader, pt_bytes records, const pt_profile *build) {
    for (size_t i = 0; i < records.size / reader->layout.size; i++) {
        pt_raw_record record = pt_decode_record(reader, records.data, i);
        if (!is_blank(reader, records, i) && !pt_profile_symbol(build, record.name_md5))
            return false;
    }
    return records.size % reader->layout.size == 0;
}

static bool add_function(pt_profile *build, const pt_raw_record *record) {
    if (pt_profile_find(build, record->name_md5, record->hash))
        return true;
    pt_symbol *symbol = pt_profile_add_symbol(build, record->name_md5, pt_string_of(""));
    return symbol && pt_profile_add_function(build, symbol, record->hash);
}

static pt_error *list_from_sections(const pt_image *image, pt_section_kind records_kind,
                                    pt_section_kind names_kind, pt_profile *build) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes names;
    pt_bytes section;
    PT_TRY(pt_image_load(image, names_kind, &scratch, &names));
    PT_TRY(pt_decode_names(names, PT_NAMES_OF_FUNCTIONS, 0, build));
    PT_TRY(load_records(image, records_kind, &scratch, &section));
    for (unsigned version = PT_RAW_NEWEST_VERSION; version >= PT_RAW_OLDEST_VERSION; version--) {
        if (!pt_raw_format_of(version))
            continue;
        pt_record_reader reader = reader_for(image, pt_raw_format_of(version));
        pt_bytes records =
            image->format == PT_IMAGE_COFF ? without_marks(section, reader.layout.size) : section;
        if (!fits(&reader, records, build))
            continue;
        for (size_t i = 0; i < records.size / reader.layout.size; i++) {
            pt_raw_record record = pt_decode_record(&reader, records.data, i);
            PT_TRY_ALLOC(is_blank(&reader, records, i) || add_function(build, &record));
        }
        return NULL;
    }
    return pt_error_new(PT_ERROR_UNSUPPORTED,
                        "its function records fit no known layout; it is damaged, or was built "
                        "by a mix of compilers or by one newer than LLVM %u",
                        pt_raw_format_of(PT_RAW_NEWEST_VERSION)->last_llvm);
}

static pt_error *list_from_debug_info(const pt_image *image, pt_profile *build) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_correlation found;
    PT_TRY(pt_records_from_debug_info(image, NULL, &scratch, &found));
    PT_TRY(pt_decode_names(found.names, PT_NAMES_OF_FUNCTIONS, 0, build));
    for (size_t i = 0; i < found.record_count; i++)
        PT_TRY_ALLOC(add_function(build, &found.records[i]));
    return NULL;
}

static bool has_contents(const pt_image *image, pt_section_kind kind) {
    const pt_section *section = pt_image_find(image, kind);
    return section && section->has_contents && section->size;
}

static pt_error *list_functions(const pt_image *image, pt_profile *build) {
    if (has_contents(image, PT_SECTION_CORRELATION_RECORDS))
        return list_from_sections(image, PT_SECTION_CORRELATION_RECORDS,
                                  PT_SECTION_CORRELATION_NAMES, build);
    if (has_contents(image, PT_SECTION_RECORDS))
        return list_from_sections(image, PT_SECTION_RECORDS, PT_SECTION_NAMES, build);
    if (image->format == PT_IMAGE_COFF && has_contents(image, PT_SECTION_NAMES))
        return pt_error_advise(
            pt_error_new(PT_ERROR_UNSUPPORTED,
                         "its function records cannot be found: on Windows, LLVM's runtime has the "
                         "linker mix them with other data"),
            "name its object files, or link it with the flags of 'proftally flags --link'");
    return list_from_debug_info(image, build);
}

pt_error *pt_list_instrumented_functions(const pt_image *image, pt_profile *build) {
    return pt_error_in_file(list_functions(image, build), image->name);
}
