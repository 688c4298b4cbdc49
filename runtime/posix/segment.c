#include "posix/segment.h"

#include "core/merge.h"
#include "posix/cover.h"
#include "posix/file.h"
#include "posix/file_sink.h"
#include "posix/system.h"
#include "posix/values.h"

#include <errno.h>
#include <string.h>

#define TAG_MAGIC UINT64_C(0x31796c6c61747470)

/* Only the start of a profile is read, so its ranges are good for their offsets alone. */
static size_t offset_of(pt_range part, const uint8_t *start, size_t start_offset) {
    return start_offset + ((uintptr_t)part.begin - (uintptr_t)start);
}

static bool locate_parts(int descriptor, const pt_module *profile, const uint8_t *start,
                         pt_range rest, pt_segment *segment) {
    segment->counters_at = offset_of(profile->counters, start, segment->start);
    segment->tail_at = offset_of(profile->uniform_counters, start, segment->start);
    segment->values_at = offset_of(rest, start, segment->start);
    segment->bitmaps_at = segment->counters_at + pt_whole_pages(profile->counters.size);
    segment->room_at = segment->bitmaps_at + pt_whole_pages(profile->bitmaps.size);
    segment->mappable = segment->counters_at % pt_page_size() == 0 &&
                        segment->room_at <= segment->tail_at &&
                        (!profile->bitmaps.size ||
                         segment->bitmaps_at == offset_of(profile->bitmaps, start, segment->start));
    pt_tag *tag = &segment->tag;
    if (segment->counters_at - segment->start < sizeof *tag ||
        pt_read_at(descriptor, tag, sizeof *tag, segment->counters_at - sizeof *tag) != 0 ||
        tag->magic != TAG_MAGIC)
        return false;
    const pt_tail *tail = &tag->tails[tag->tails[0].offset != segment->tail_at - segment->start];
    segment->slot_count = (unsigned)tail->slot_count;
    segment->end = segment->values_at + (size_t)tail->values_size;
    return tail->offset == segment->tail_at - segment->start && tail->values_size <= rest.size &&
           segment->end % 8 == 0 && tail->slot_count <= PT_VALUES_PER_SITE_LIMIT;
}

pt_found pt_read_segment(int descriptor, size_t file_size, size_t offset, pt_segment *segment) {
    static uint64_t words[512];
    uint8_t *start = (uint8_t *)words;
    while (offset < file_size) {
        size_t size = file_size - offset < sizeof words ? file_size - offset : sizeof words;
        if (size % 8 || pt_read_at(descriptor, words, size, offset) != 0)
            return PT_FOUND_OTHER_DATA;
        size_t zeros = 0;
        while (zeros < size && words[zeros / 8] == 0)
            zeros += 8;
        offset += zeros;
        if (zeros)
            continue;

        pt_module profile;
        pt_range rest;
        if (!pt_read_sections((pt_range){start, file_size - offset}, &profile, &rest))
            return PT_FOUND_OTHER_DATA;
        *segment =
            (pt_segment){.start = offset,
                         .stated = {profile.version, profile.records.size, profile.counters.size,
                                    profile.bitmaps.size, profile.counters_delta}};
        if (locate_parts(descriptor, &profile, start, rest, segment))
            return PT_FOUND_SEGMENT;
        size_t span = pt_cover_span(&profile, start, rest);
        if (!span)
            return PT_FOUND_OTHER_DATA;
        offset += span;
    }
    return PT_FOUND_END;
}

/* The parts of a segment that are the same in every run. */

static void write_id_and_records(const pt_module *module, pt_sink *sink) {
    pt_write_build_id(module, sink);
    if (module->write_records && sink->put)
        module->write_records(module, sink);
    else
        pt_sink_put(sink, module->records.begin, module->records.size);
}

static void write_tail_before_values(const pt_module *module, pt_sink *sink) {
    pt_sink_put(sink, module->uniform_counters.begin, module->uniform_counters.size);
    pt_write_names(module, sink);
}

static size_t size_of(void (*write)(const pt_module *, pt_sink *), const pt_module *module) {
    pt_sink measure = {0};
    write(module, &measure);
    return measure.size;
}

static size_t header_size(const pt_module *module) {
    return pt_raw_field_offset(module->format, PT_RAW_FIELD_COUNT);
}

static size_t records_end(const pt_segment *segment, const pt_module *module) {
    return segment->start + header_size(module) + size_of(write_id_and_records, module);
}

static void write_header(const pt_segment *segment, const pt_module *module, pt_sink *sink) {
    size_t bitmaps_at =
        pt_raw_has(module->format, PT_RAW_BITMAPS_SIZE) ? segment->bitmaps_at : segment->tail_at;
    pt_paddings paddings = {segment->counters_at - records_end(segment, module),
                            bitmaps_at - segment->counters_at - module->counters.size,
                            segment->tail_at - bitmaps_at - module->bitmaps.size};
    pt_write_header(module, &paddings, sink);
}

/* Compares all of a short list of items. Of a long one: both ends, and a part that `seed` picks. */
static void compare_items(pt_file_sink *file, size_t offset, const pt_module *module,
                          pt_range items, size_t item_size, size_t seed) {
    enum { PART_SIZE = 32 << 10, MOST_PARTS_COMPARED = 6 };
    size_t part_size = PART_SIZE - PART_SIZE % item_size;
    size_t part_count = (items.size + part_size - 1) / part_size;
    for (size_t i = 0; i < part_count; i++) {
        if (part_count > MOST_PARTS_COMPARED && i && i + 1 < part_count && i != seed % part_count)
            continue;
        size_t left = items.size - i * part_size;
        pt_range part = {items.begin + i * part_size, left < part_size ? left : part_size};
        pt_file_sink_seek(file, offset + i * part_size);
        if (module && module->write_records) {
            pt_module some = *module;
            some.records = part;
            some.write_records(&some, &file->sink);
        } else {
            pt_sink_put(&file->sink, part.begin, part.size);
        }
    }
}

bool pt_segment_matches(int descriptor, const pt_segment *segment, const pt_module *module,
                        size_t seed) {
    uint8_t header[PT_COVER_SIZE];
    pt_range room = {header, sizeof header};
    write_header(segment, module, &(pt_sink){.put = pt_put_in_range, .context = &room});
    pt_file_sink file;
    pt_file_sink_start(&file, descriptor, segment->start, true);
    pt_sink_put(&file.sink, header, header_size(module));
    pt_write_build_id(module, &file.sink);
    compare_items(&file, file.offset, module, module->records, module->layout.size, seed);
    compare_items(&file, segment->tail_at, NULL, module->names, 1, seed);
    return pt_file_sink_flush(&file) == 0;
}

int pt_write_tag(int descriptor, const pt_segment *segment) {
    return pt_write_at(descriptor, &segment->tag, sizeof(pt_tag),
                       segment->counters_at - sizeof(pt_tag));
}

/* Moves the tail, in `segment` only, and describes it in the half of the tag that is not in force.
 */
static void place_tail(pt_segment *segment, const pt_module *module, size_t earliest,
                       size_t values_size, unsigned slot_count) {
    pt_tail *spare = &segment->tag.tails[segment->tail_at && segment->tag.tails[0].offset ==
                                                                 segment->tail_at - segment->start];
    size_t names_size = size_of(write_tail_before_values, module);
    segment->values_at = slot_count ? pt_whole_pages(earliest + names_size) : earliest + names_size;
    segment->tail_at = segment->values_at - names_size;
    segment->end = segment->values_at + values_size;
    segment->slot_count = slot_count;
    *spare = (pt_tail){segment->tail_at - segment->start, values_size, slot_count};
}

/* Slotted values leave room before them for the packed ones, which are far smaller as a rule. */
static void place_slotted_tail(pt_segment *segment, const pt_module *module, pt_range packed,
                               size_t slotted_size, unsigned slot_count) {
    size_t room = size_of(write_tail_before_values, module) + packed.size + slotted_size / 8;
    place_tail(segment, module, segment->room_at + room + 2 * PT_COVER_SIZE, slotted_size,
               slot_count);
}

/* A header or cover that does not cross a page is written all at once, or not at all. */
static size_t place_for_header(size_t earliest) {
    size_t left_in_page = pt_padding(earliest, pt_page_size());
    return left_in_page < PT_COVER_SIZE ? earliest + left_in_page : earliest;
}

static int write_cover(int descriptor, const pt_module *module, size_t from, size_t to) {
    uint8_t cover[PT_COVER_SIZE];
    from = place_for_header(from);
    return pt_write_at(descriptor, cover, pt_make_cover(cover, module, to - from), from);
}

/* With zeros before it, from `from` on. */
static int write_tail(int descriptor, size_t from, const pt_segment *segment,
                      const pt_module *module, pt_range values) {
    pt_file_sink file;
    pt_file_sink_start(&file, descriptor, from, false);
    pt_file_sink_fill(&file, segment->tail_at, 0);
    write_tail_before_values(module, &file.sink);
    pt_sink_put(&file.sink, values.begin, values.size);
    return pt_file_sink_flush(&file);
}

static bool make_slotted(pt_range *slotted, pt_range packed, unsigned slot_count) {
    if (!pt_allocate(slotted, pt_slotted_size(packed, slot_count)))
        return false;
    pt_make_slots(slotted->begin, packed, slot_count);
    pt_add_to_slots(*slotted, packed);
    return true;
}

/*
 * Writes a new segment, but keeps back its first bytes: they replace the cover, last of all.
 * No hole is left, so that counting in a mapping can never find the disk full.
 */
typedef struct {
    pt_sink sink; /* whose size is the offset in the segment */
    pt_file_sink rest;
    uint8_t first[PT_COVER_SIZE];
    size_t start;
} covered_writer;

static int put_covered(void *context, const void *bytes, size_t size) {
    covered_writer *writer = context;
    size_t at = writer->sink.size - size;
    size_t kept = at >= PT_COVER_SIZE ? 0 : PT_COVER_SIZE - at;
    kept = kept < size ? kept : size;
    if (kept)
        memcpy(writer->first + at, bytes, kept);
    pt_sink_put(&writer->rest.sink, (const uint8_t *)bytes + kept, size - kept);
    return writer->rest.sink.status;
}

static void fill_to(covered_writer *writer, size_t offset, uint8_t byte) {
    pt_file_sink_fill(&writer->rest, offset, byte);
    writer->sink.size = offset - writer->start;
}

static int write_segment(int descriptor, const pt_segment *segment, const pt_module *module,
                         pt_range values, bool blank) {
    covered_writer writer = {.start = segment->start};
    pt_sink *sink = &writer.sink;
    *sink = (pt_sink){.put = put_covered, .context = &writer};
    pt_file_sink_start(&writer.rest, descriptor, segment->start + PT_COVER_SIZE, false);
    write_header(segment, module, sink);
    write_id_and_records(module, sink);
    fill_to(&writer, segment->counters_at - sizeof segment->tag, 0);
    pt_sink_put(sink, &segment->tag, sizeof segment->tag);
    if (blank) {
        fill_to(&writer, segment->counters_at + module->counters.size,
                pt_blank_counter_byte(module));
    } else {
        pt_sink_put(sink, module->counters.begin, module->counters.size);
        fill_to(&writer, segment->bitmaps_at, 0);
        pt_sink_put(sink, module->bitmaps.begin, module->bitmaps.size);
    }
    fill_to(&writer, segment->tail_at, 0);
    write_tail_before_values(module, sink);
    pt_sink_put(sink, values.begin, values.size);
    int error = pt_file_sink_flush(&writer.rest);
    return error ? error : pt_write_at(descriptor, writer.first, PT_COVER_SIZE, segment->start);
}

static void place_front(pt_segment *segment, const pt_module *module, size_t file_size) {
    size_t alignment = segment->mappable ? pt_page_size() : 8;
    segment->start = place_for_header(pt_round_up(file_size, 8));
    size_t tag_end = records_end(segment, module) + sizeof(pt_tag);
    size_t cover_end = segment->start + PT_COVER_SIZE;
    segment->counters_at = pt_round_up(tag_end > cover_end ? tag_end : cover_end, alignment);
    segment->bitmaps_at = segment->counters_at + pt_round_up(module->counters.size, alignment);
    segment->room_at = segment->bitmaps_at + pt_round_up(module->bitmaps.size, alignment);
}

int pt_append_segment(int descriptor, size_t file_size, const pt_counts *counts,
                      pt_segment_style style, pt_segment *segment) {
    const pt_module *module = &counts->module;
    *segment = (pt_segment){.mappable = style.mappable,
                            .tag = {TAG_MAGIC, counts->identity, style.owner, {{0}}}};
    place_front(segment, module, file_size);
    pt_range slotted = {0};
    if (style.slot_count && !make_slotted(&slotted, counts->values, style.slot_count))
        return ENOMEM;
    if (slotted.size)
        place_slotted_tail(segment, module, counts->values, slotted.size, style.slot_count);
    else
        place_tail(segment, module, segment->room_at, counts->values.size, 0);

    int error = pt_truncate(descriptor, segment->end);
    if (!error)
        error = write_cover(descriptor, module, segment->start, segment->end);
    if (!error)
        error = write_segment(descriptor, segment, module, slotted.size ? slotted : counts->values,
                              style.blank);
    pt_release(&slotted);
    return error;
}

int pt_read_values(int descriptor, const pt_segment *segment, const pt_module *module,
                   pt_range *values) {
    if (!pt_allocate(values, segment->end - segment->values_at))
        return ENOMEM;
    int error = pt_read_at(descriptor, values->begin, values->size, segment->values_at);
    pt_range valid = *values;
    if (!error && (!pt_find_values(module, &valid) || valid.size != values->size))
        error = ENODATA;
    if (error)
        pt_release(values);
    return error;
}

/* Puts a tail that has been written in force. */
static int switch_tail(int descriptor, pt_segment *segment, const pt_segment *changed,
                       const pt_module *module) {
    int error = pt_write_tag(descriptor, changed);
    if (error)
        return error;
    pt_file_sink file;
    pt_file_sink_start(&file, descriptor, changed->start, false);
    write_header(changed, module, &file.sink);
    error = pt_file_sink_flush(&file);
    if (!error)
        *segment = *changed;
    return error;
}

int pt_unpack_segment(int descriptor, pt_segment *segment, const pt_module *module,
                      const pt_module *with_sites, unsigned slot_count) {
    pt_range packed;
    pt_range slotted;
    int error = pt_read_values(descriptor, segment, with_sites, &packed);
    if (error)
        return error;
    pt_segment changed = *segment;
    error = make_slotted(&slotted, packed, slot_count) ? 0 : ENOMEM;
    place_slotted_tail(&changed, module, packed, slotted.size, slot_count);
    if (!error && changed.tail_at < segment->end + 2 * PT_COVER_SIZE)
        error = ENODATA; /* the packed values were not at the start of the room */
    if (!error)
        error = pt_truncate(descriptor, changed.end);
    if (!error)
        error = write_cover(descriptor, module, segment->end, changed.end);
    if (!error)
        error = write_tail(descriptor, place_for_header(segment->end) + PT_COVER_SIZE, &changed,
                           module, slotted);
    if (!error)
        error = switch_tail(descriptor, segment, &changed, module);
    if (error)
        pt_truncate(descriptor, segment->end);
    pt_release(&packed);
    pt_release(&slotted);
    return error;
}

int pt_pack_segment(int descriptor, pt_segment *segment, const pt_module *module,
                    const pt_module *with_sites) {
    pt_range slotted;
    pt_range packed;
    int error = pt_read_values(descriptor, segment, with_sites, &slotted);
    if (error)
        return error;
    if (!pt_pack_values(&packed, slotted, PT_ADD, (pt_range){0}, PT_VALUES_PER_SITE_LIMIT))
        error = ENOMEM;
    pt_segment changed = *segment;
    place_tail(&changed, module, segment->room_at, packed.size, 0);
    size_t cover_end = place_for_header(changed.end) + PT_COVER_SIZE;
    if (!error && cover_end > segment->tail_at)
        error = ENOSPC;
    if (!error)
        error = write_tail(descriptor, changed.tail_at, &changed, module, packed);
    if (!error) { /* the bytes that the cover skips to stay in one page must be zeros */
        static const uint8_t zeros[PT_COVER_SIZE];
        error = pt_write_at(descriptor, zeros, sizeof zeros, changed.end);
    }
    if (!error)
        error = write_cover(descriptor, module, changed.end, segment->end);
    if (!error)
        error = switch_tail(descriptor, segment, &changed, module);
    if (!error)
        error = pt_truncate(descriptor, segment->end);
    pt_release(&packed);
    pt_release(&slotted);
    return error;
}
