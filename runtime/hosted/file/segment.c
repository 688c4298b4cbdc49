#include "hosted/file/segment.h"

#include "core/merge.h"
#include "hosted/file/file_sink.h"
#include "hosted/file/placeholder.h"
#include "hosted/module/values.h"
#include "hosted/support/memory.h"

#define TAG_MAGIC UINT64_C(0x32796c6c61747470) /* "pttally2" */

/* ---- Reading ---- */

/* Only the start of a profile is read, so its ranges are good for their offsets alone. */
static size_t offset_of(pt_range part, const uint8_t *start, size_t start_offset) {
    return start_offset + ((uintptr_t)part.begin - (uintptr_t)start);
}

static void locate_parts(const pt_module *profile, const uint8_t *start, pt_range rest,
                         pt_segment *segment) {
    segment->counters_at = offset_of(profile->counters, start, segment->start);
    segment->tail_at = offset_of(profile->uniform_counters, start, segment->start);
    segment->values_at = offset_of(rest, start, segment->start);
    segment->bitmaps_at = segment->counters_at + pt_whole_pages(profile->counters.size);
    segment->room_at = segment->bitmaps_at + pt_whole_pages(profile->bitmaps.size);
    segment->is_mappable =
        segment->counters_at % pt_os_page_size() == 0 && segment->room_at <= segment->tail_at &&
        (!profile->bitmaps.size ||
         segment->bitmaps_at == offset_of(profile->bitmaps, start, segment->start));
}

/* Which of the tag's entries is not in force. */
static size_t spare_of(const pt_segment *segment) {
    return segment->tail_at && segment->tag.tails[0].offset == segment->tail_at - segment->start;
}

/* The segment as it is with its parked slots in force. */
static pt_segment unparked(const pt_segment *segment) {
    const pt_tail *parked = &segment->tag.tails[spare_of(segment)];
    pt_segment changed = *segment;
    changed.values_at = segment->end - (size_t)parked->values_size;
    changed.tail_at = segment->start + (size_t)parked->offset;
    changed.slot_count = parked->slot_count;
    changed.parked_slot_count = 0;
    return changed;
}

static bool find_parked_slots(pt_segment *segment, size_t stretch) {
    pt_segment slotted = unparked(segment);
    segment->parked_slot_count = slotted.slot_count;
    return !segment->slot_count && slotted.slot_count && slotted.values_at < segment->end &&
           slotted.values_at % pt_os_page_size() == 0 &&
           slotted.tail_at >= segment->end - stretch && slotted.tail_at <= slotted.values_at &&
           slotted.values_at - slotted.tail_at == segment->values_at - segment->tail_at;
}

static pt_status read_tag(pt_os_file file, size_t most_values, pt_segment *segment,
                          pt_found *found) {
    pt_tag *tag = &segment->tag;
    *found = PT_FOUND_FOREIGN_PROFILE;
    if (segment->counters_at - segment->start < sizeof *tag)
        return PT_OK;
    PT_CHECK(pt_os_read(file, tag, sizeof *tag, segment->counters_at - sizeof *tag));
    if (tag->magic != TAG_MAGIC)
        return PT_OK;
    const pt_tail *tail = &tag->tails[!spare_of(segment)];
    segment->slot_count = tail->slot_count;
    segment->end = segment->values_at + (size_t)tail->values_size + tail->stretch;
    bool is_whole = tail->offset == segment->tail_at - segment->start &&
                    tail->values_size <= most_values &&
                    tail->stretch <= most_values - tail->values_size && segment->end % 8 == 0 &&
                    tail->slot_count <= PT_VALUES_PER_SITE_LIMIT &&
                    (!tail->stretch || find_parked_slots(segment, tail->stretch));
    *found = is_whole ? PT_FOUND_SEGMENT : PT_FOUND_JUNK;
    return PT_OK;
}

static bool is_of_other_target(const uint64_t *header) {
    return header[0] == PT_RAW_MAGIC_NATIVE
               ? !pt_raw_format_of(header[1])
               : header[0] == PT_RAW_MAGIC_32 || header[0] == PT_RAW_MAGIC_64;
}

pt_status pt_read_segment(pt_os_file file, size_t file_size, size_t offset, pt_segment *segment,
                          pt_found *found) {
    uint64_t words[2 * PT_PLACEHOLDER_SIZE / 8] = {0};
    uint8_t *start = (uint8_t *)words;
    while (offset < file_size) {
        size_t size = file_size - offset < sizeof words ? file_size - offset : sizeof words;
        *found = PT_FOUND_JUNK;
        if (size % 8)
            return PT_OK;
        PT_CHECK(pt_os_read(file, words, size, offset));
        size_t zeros = 0;
        while (zeros < size && words[zeros / 8] == 0)
            zeros += 8;
        offset += zeros;
        if (zeros)
            continue;

        pt_module profile;
        pt_range rest;
        if (!pt_read_sections((pt_range){start, file_size - offset}, &profile, &rest)) {
            *found = is_of_other_target(words) ? PT_FOUND_FOREIGN_PROFILE : PT_FOUND_JUNK;
            return PT_OK;
        }
        size_t span = pt_placeholder_span(&profile, start, rest);
        if (!span) {
            *segment = (pt_segment){.start = offset,
                                    .stated = {profile.version, profile.records.size,
                                               profile.counters.size, profile.bitmaps.size,
                                               profile.counters_delta}};
            locate_parts(&profile, start, rest, segment);
            return read_tag(file, rest.size, segment, found);
        }
        offset += span;
    }
    *found = PT_FOUND_END;
    return PT_OK;
}

/* Cuts `values` to the blocks that it has whole, and the module to as many records. */
static void keep_whole_blocks(pt_range *values, pt_module *module) {
    size_t size = 0;
    size_t records_size = 0;
    while (records_size < module->records.size && values->size - size >= 8) {
        size_t block_size = *(const pt_any_u32 *)(values->begin + size);
        if (block_size > values->size - size)
            break;
        size += block_size;
        records_size += module->layout.size;
    }
    values->size = size;
    module->records.size = records_size;
}

/* Slots are large and nearly empty, so they pass through a buffer, a few blocks at a time. */
static pt_status read_blocks(pt_os_file file, const pt_segment *segment, const pt_module *module,
                             pt_range *larger_buffer, pt_range *packed) {
    pt_range buffer = pt_file_buffer();
    pt_module rest = *module;
    size_t packed_size = 0;
    for (size_t at = segment->values_at; at < segment->end || rest.records.size;) {
        size_t left = segment->end - at;
        pt_range values = {buffer.begin, left < buffer.size ? left : buffer.size};
        PT_CHECK(pt_os_read(file, values.begin, values.size, at));
        pt_module part = rest;
        keep_whole_blocks(&values, &part);
        if (!values.size && buffer.size < left) {
            PT_CHECK(pt_make_room(larger_buffer, buffer.size + 1));
            buffer = *larger_buffer;
            continue;
        }
        if (!values.size || !pt_find_values(&part, &values) ||
            (segment->slot_count && !pt_is_slotted((pt_slot_layout){values, segment->slot_count})))
            return PT_DAMAGED;
        packed_size += pt_pack_values_at(packed->begin + packed_size, values, PT_ADD, (pt_range){0},
                                         PT_VALUES_PER_SITE_LIMIT);
        at += values.size;
        rest.records.begin += part.records.size;
        rest.records.size -= part.records.size;
    }
    pt_os_shrink(packed, packed_size);
    return PT_OK;
}

pt_status pt_read_values(pt_os_file file, const pt_segment *segment, const pt_module *module,
                         pt_range *packed) {
    pt_segment source = segment->parked_slot_count ? unparked(segment) : *segment;
    PT_CHECK(pt_os_allocate(packed, source.end - source.values_at));
    pt_range larger_buffer = {0};
    pt_status status = read_blocks(file, &source, module, &larger_buffer, packed);
    pt_os_release(&larger_buffer);
    if (status)
        pt_os_release(packed);
    return status;
}

/* ---- The parts of a segment that are the same in every run ---- */

static void write_tail_before_values(const pt_module *module, pt_sink *sink) {
    pt_sink_put(sink, module->uniform_counters.begin, module->uniform_counters.size);
    pt_write_names(module, sink);
}

static size_t size_of(void (*write)(const pt_module *, pt_sink *), const pt_module *module) {
    pt_sink measure = {0};
    write(module, &measure);
    return measure.size;
}

static size_t records_at(const pt_segment *segment, const pt_module *module) {
    return segment->start + pt_raw_field_offset(module->format, PT_RAW_FIELD_COUNT) +
           size_of(pt_write_build_id, module);
}

static void write_header(const pt_segment *segment, const pt_module *module, pt_sink *sink) {
    size_t bitmaps_at =
        pt_raw_has(module->format, PT_RAW_BITMAPS_SIZE) ? segment->bitmaps_at : segment->tail_at;
    pt_paddings paddings = {segment->counters_at - records_at(segment, module) -
                                module->records.size,
                            bitmaps_at - segment->counters_at - module->counters.size,
                            segment->tail_at - bitmaps_at - module->bitmaps.size};
    pt_write_header(module, &paddings, sink);
}

/* Compares all of a short list of items. Of a long one: both ends, and a part that `seed` picks. */
static void compare_items(pt_file_sink *input, size_t offset, const pt_counts *owner_of_records,
                          pt_range items, size_t seed) {
    enum { PART_SIZE = 8 << 10, MOST_PARTS_COMPARED = 6 };
    size_t item_size = owner_of_records ? owner_of_records->module.layout.size : 1;
    size_t part_size = PART_SIZE - PART_SIZE % item_size;
    size_t part_count = (items.size + part_size - 1) / part_size;
    for (size_t i = 0; i < part_count; i++) {
        if (part_count > MOST_PARTS_COMPARED && i && i + 1 < part_count && i != seed % part_count)
            continue;
        size_t left = items.size - i * part_size;
        pt_range part = {items.begin + i * part_size, left < part_size ? left : part_size};
        pt_file_sink_seek(input, offset + i * part_size);
        if (owner_of_records)
            pt_put_records(owner_of_records, part, &input->sink);
        else
            pt_sink_put(&input->sink, part.begin, part.size);
    }
}

pt_status pt_check_segment(pt_os_file file, const pt_segment *segment, const pt_counts *own,
                           size_t seed) {
    const pt_module *module = &own->module;
    pt_file_sink input;
    pt_file_sink_start(&input, file, segment->start, true);
    write_header(segment, module, &input.sink);
    pt_write_build_id(module, &input.sink);
    compare_items(&input, records_at(segment, module), own, module->records, seed);
    compare_items(&input, segment->tail_at, NULL, module->names, seed);
    pt_status status = pt_file_sink_flush(&input);
    return status == ENODATA ? PT_DAMAGED : status;
}

/* ---- Writing ---- */

pt_status pt_write_tag(pt_os_file file, const pt_segment *segment) {
    return pt_os_write(file, &segment->tag, sizeof(pt_tag), segment->counters_at - sizeof(pt_tag));
}

/* Moves the tail, in `segment` only, and describes it in the tag's entry that is not in force. */
static void place_tail(pt_segment *segment, const pt_module *module, size_t earliest,
                       size_t values_size, unsigned slot_count) {
    pt_tail *spare = &segment->tag.tails[spare_of(segment)];
    size_t names_size = size_of(write_tail_before_values, module);
    segment->values_at = slot_count ? pt_whole_pages(earliest + names_size) : earliest + names_size;
    segment->tail_at = segment->values_at - names_size;
    segment->end = segment->values_at + values_size;
    segment->slot_count = slot_count;
    *spare = (pt_tail){segment->tail_at - segment->start, values_size, slot_count, 0};
}

/* Slotted values leave room before them for the packed ones, which are far smaller as a rule. */
static void place_slotted_tail(pt_segment *segment, const pt_module *module, pt_range packed,
                               size_t slotted_size, unsigned slot_count) {
    size_t room = size_of(write_tail_before_values, module) + packed.size + slotted_size / 8;
    place_tail(segment, module, segment->room_at + room + 2 * PT_PLACEHOLDER_SIZE, slotted_size,
               slot_count);
}

/* A header that does not cross a page is written all at once, or not at all. */
static size_t place_for_header(size_t earliest) {
    size_t left_in_page = pt_padding(earliest, pt_os_page_size());
    return left_in_page < PT_PLACEHOLDER_SIZE ? earliest + left_in_page : earliest;
}

/* Hides the bytes up to `to` from readers. Those that it skips to stay in a page must be zeros. */
static pt_status write_placeholder(pt_os_file file, const pt_module *module, size_t from,
                                   size_t to) {
    uint8_t bytes[PT_PLACEHOLDER_SIZE] = {0};
    from = place_for_header(from);
    pt_make_placeholder(bytes, module, to - from);
    return pt_os_write(file, bytes, sizeof bytes, from);
}

pt_status pt_write_empty_profile(pt_os_file file, const pt_module *module) {
    return write_placeholder(file, module, 0, PT_PLACEHOLDER_SIZE);
}

/* With zeros before it, from `from` on. */
static pt_status write_tail(pt_os_file file, size_t from, const pt_segment *segment,
                            const pt_module *module, pt_range values) {
    pt_file_sink output;
    pt_file_sink_start(&output, file, from, false);
    pt_file_sink_fill(&output, segment->tail_at, 0);
    write_tail_before_values(module, &output.sink);
    pt_sink_put(&output.sink, values.begin, values.size);
    return pt_file_sink_flush(&output);
}

/* Writes a new segment, but keeps back its first bytes: they replace the placeholder, last of all.
 */
typedef struct {
    pt_sink sink; /* whose size is the offset in the segment */
    pt_file_sink rest;
    uint8_t first[PT_PLACEHOLDER_SIZE];
    size_t start;
} hidden_writer;

static int put_hidden(void *context, const void *bytes, size_t size) {
    hidden_writer *writer = context;
    size_t at = writer->sink.size - size;
    size_t kept = at >= PT_PLACEHOLDER_SIZE ? 0 : PT_PLACEHOLDER_SIZE - at;
    kept = kept < size ? kept : size;
    if (kept)
        memcpy(writer->first + at, bytes, kept);
    pt_sink_put(&writer->rest.sink, (const uint8_t *)bytes + kept, size - kept);
    return writer->rest.sink.status;
}

static void fill_to(hidden_writer *writer, size_t offset, uint8_t byte) {
    pt_file_sink_fill(&writer->rest, offset, byte);
    writer->sink.size = offset - writer->start;
}

/* Leaves no hole, so that counting in a mapping does not find the disk full. */
static pt_status write_segment(pt_os_file file, const pt_segment *segment, const pt_counts *counts,
                               pt_range values, bool is_blank) {
    const pt_module *module = &counts->module;
    hidden_writer writer = {.start = segment->start};
    pt_sink *sink = &writer.sink;
    *sink = (pt_sink){.put = put_hidden, .context = &writer};
    pt_file_sink_start(&writer.rest, file, segment->start + PT_PLACEHOLDER_SIZE, false);
    write_header(segment, module, sink);
    pt_write_build_id(module, sink);
    pt_put_records(counts, module->records, sink);
    fill_to(&writer, segment->counters_at - sizeof segment->tag, 0);
    pt_sink_put(sink, &segment->tag, sizeof segment->tag);
    if (is_blank) {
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
    PT_CHECK(pt_file_sink_flush(&writer.rest));
    return pt_os_write(file, writer.first, PT_PLACEHOLDER_SIZE, segment->start);
}

static void place_front(pt_segment *segment, const pt_module *module, size_t file_size) {
    size_t alignment = segment->is_mappable ? pt_os_page_size() : 8;
    segment->start = place_for_header(pt_round_up(file_size, 8));
    size_t tag_end = records_at(segment, module) + module->records.size + sizeof(pt_tag);
    size_t header_end = segment->start + PT_PLACEHOLDER_SIZE;
    segment->counters_at = pt_round_up(tag_end > header_end ? tag_end : header_end, alignment);
    segment->bitmaps_at = segment->counters_at + pt_round_up(module->counters.size, alignment);
    segment->room_at = segment->bitmaps_at + pt_round_up(module->bitmaps.size, alignment);
}

/* Readers skip zeros after a profile, but do not accept them at the start of a file. */
static pt_status extend(pt_os_file file, const pt_module *module, size_t from, size_t to) {
    if (!from)
        PT_CHECK(pt_write_empty_profile(file, module));
    PT_CHECK(pt_os_resize(file, to));
    return write_placeholder(file, module, from, to);
}

static pt_status copy_bytes(pt_os_file to, size_t to_offset, pt_os_file from, size_t from_offset,
                            size_t size) {
    pt_range room = pt_file_buffer();
    for (size_t done = 0; done < size; done += room.size) {
        size_t step = size - done < room.size ? size - done : room.size;
        PT_CHECK(pt_os_read(from, room.begin, step, from_offset + done));
        PT_CHECK(pt_os_write(to, room.begin, step, to_offset + done));
    }
    return PT_OK;
}

pt_status pt_write_hidden_copy(pt_os_file file, uint64_t version, pt_os_file original,
                               size_t size) {
    pt_module module = {0};
    if (!pt_module_set_version(&module, version))
        return ENOTSUP;
    PT_CHECK(extend(file, &module, 0, PT_PLACEHOLDER_SIZE + pt_round_up(size, 8)));
    return copy_bytes(file, PT_PLACEHOLDER_SIZE, original, 0, size);
}

/* The file's first placeholder hides all that this writes, until the header replaces it. */
static pt_status move_to_front(pt_os_file file, const pt_module *module, size_t from, size_t size) {
    static const uint8_t zeros[PT_PLACEHOLDER_SIZE];
    PT_CHECK(copy_bytes(file, PT_PLACEHOLDER_SIZE, file, from + PT_PLACEHOLDER_SIZE,
                        size - PT_PLACEHOLDER_SIZE));
    PT_CHECK(pt_os_write(file, zeros, sizeof zeros, size));
    PT_CHECK(write_placeholder(file, module, size, from + size));
    PT_CHECK(copy_bytes(file, 0, file, from, PT_PLACEHOLDER_SIZE));
    return pt_os_resize(file, size);
}

pt_status pt_replace_contents(pt_os_file file, size_t file_size, uint64_t version, pt_os_file other,
                              size_t size) {
    pt_module module = {0};
    if (!pt_module_set_version(&module, version))
        return ENOTSUP;
    size_t behind = pt_whole_pages((file_size > size ? file_size : size) + 2 * PT_PLACEHOLDER_SIZE);
    pt_status status = extend(file, &module, file_size, behind + size);
    status = status ? status : copy_bytes(file, behind, other, 0, size);
    status = status ? status : write_placeholder(file, &module, 0, behind);
    if (status)
        pt_os_resize(file, file_size);
    else /* the new contents are in force, and a failure only leaves the file larger */
        move_to_front(file, &module, behind, size);
    return status;
}

pt_status pt_append_segment(pt_os_file file, size_t file_size, const pt_counts *counts,
                            pt_segment_style style, pt_segment *segment) {
    const pt_module *module = &counts->module;
    *segment = (pt_segment){
        .is_mappable = style.is_mappable,
        .tag = {.magic = TAG_MAGIC, .identity = counts->identity, .lease = style.lease}};
    place_front(segment, module, file_size);
    pt_range slotted = {0};
    if (style.slot_count)
        PT_CHECK(pt_make_slots(&slotted, (pt_slot_layout){counts->values, style.slot_count}));
    if (slotted.size)
        place_slotted_tail(segment, module, counts->values, slotted.size, style.slot_count);
    else
        place_tail(segment, module, segment->room_at, counts->values.size, 0);

    pt_status status = extend(file, module, segment->start, segment->end);
    if (!status)
        status = write_segment(file, segment, counts, slotted.size ? slotted : counts->values,
                               style.is_blank);
    pt_os_release(&slotted);
    return status;
}

/* Puts a tail in force that has been written, and that the tag describes. */
static pt_status switch_tail(pt_os_file file, pt_segment *segment, const pt_segment *changed,
                             const pt_module *module) {
    pt_file_sink output;
    pt_file_sink_start(&output, file, changed->start, false);
    write_header(changed, module, &output.sink);
    PT_CHECK(pt_file_sink_flush(&output));
    *segment = *changed;
    return PT_OK;
}

static pt_status append_tail(pt_os_file file, pt_segment *segment, const pt_segment *changed,
                             const pt_module *module, pt_range slotted) {
    if (changed->tail_at < segment->end + 2 * PT_PLACEHOLDER_SIZE)
        return PT_DAMAGED; /* the packed values were not at the start of the room */
    PT_CHECK(extend(file, module, segment->end, changed->end));
    PT_CHECK(write_tail(file, place_for_header(segment->end) + PT_PLACEHOLDER_SIZE, changed, module,
                        slotted));
    PT_CHECK(pt_write_tag(file, changed));
    return switch_tail(file, segment, changed, module);
}

pt_status pt_unpack_segment(pt_os_file file, pt_segment *segment, const pt_module *module,
                            pt_range packed, unsigned slot_count) {
    PT_ASSERT(segment->is_mappable && !segment->slot_count);
    pt_range slotted;
    PT_CHECK(pt_make_slots(&slotted, (pt_slot_layout){packed, slot_count}));
    pt_segment changed = *segment;
    place_slotted_tail(&changed, module, packed, slotted.size, slot_count);
    pt_status status = append_tail(file, segment, &changed, module, slotted);
    if (status)
        pt_os_resize(file, segment->end);
    pt_os_release(&slotted);
    return status;
}

pt_status pt_pack_segment(pt_os_file file, pt_segment *segment, const pt_module *module,
                          pt_range packed) {
    static const uint8_t zeros[PT_PLACEHOLDER_SIZE];
    PT_ASSERT(segment->is_mappable && segment->slot_count);
    pt_segment changed = *segment;
    place_tail(&changed, module, segment->room_at, packed.size, 0);
    size_t placeholder_at = place_for_header(changed.end);
    if (placeholder_at + PT_PLACEHOLDER_SIZE > segment->tail_at)
        return ENOSPC;
    PT_CHECK(write_tail(file, changed.tail_at, &changed, module, packed));
    PT_CHECK(pt_os_write(file, zeros, placeholder_at - changed.end, changed.end));
    PT_CHECK(write_placeholder(file, module, changed.end, segment->end));
    PT_CHECK(pt_write_tag(file, &changed));
    PT_CHECK(switch_tail(file, segment, &changed, module));
    return pt_os_resize(file, segment->end);
}

/* The zeros after them wipe out an old placeholder. */
static pt_status write_names_in_room(pt_os_file file, const pt_segment *segment,
                                     const pt_module *module) {
    pt_file_sink output;
    pt_file_sink_start(&output, file, segment->room_at, false);
    write_tail_before_values(module, &output.sink);
    pt_file_sink_fill(&output, segment->tail_at, 0);
    return pt_file_sink_flush(&output);
}

static pt_status write_stretched(pt_os_file file, size_t offset, pt_range values,
                                 uint32_t stretch) {
    uint8_t *block = values.begin;
    while (block + *(pt_any_u32 *)block < values.begin + values.size)
        block += *(pt_any_u32 *)block;
    *(pt_any_u32 *)block += stretch;
    pt_status status = pt_os_write(file, values.begin, values.size, offset);
    *(pt_any_u32 *)block -= stretch;
    return status;
}

pt_status pt_park_slots(pt_os_file file, pt_segment *segment, const pt_module *module,
                        pt_range packed) {
    PT_ASSERT(segment->is_mappable && segment->slot_count && packed.size);
    bool has_names = segment->tag.tails[spare_of(segment)].stretch; /* from the last parking */
    pt_segment changed = *segment;
    place_tail(&changed, module, segment->room_at, packed.size, 0);
    size_t stretch = segment->end - changed.end;
    if (changed.end > segment->tail_at || segment->end - changed.values_at > INT32_MAX)
        return ENOSPC;
    changed.tag.tails[spare_of(segment)].stretch = (uint32_t)stretch;
    changed.end = segment->end;
    changed.parked_slot_count = segment->slot_count;
    if (!has_names)
        PT_CHECK(write_names_in_room(file, segment, module));
    PT_CHECK(write_stretched(file, changed.values_at, packed, (uint32_t)stretch));
    PT_CHECK(pt_write_tag(file, &changed));
    return switch_tail(file, segment, &changed, module);
}

pt_status pt_unpark_slots(pt_os_file file, pt_segment *segment, const pt_module *module) {
    pt_segment changed = unparked(segment);
    return switch_tail(file, segment, &changed, module);
}
