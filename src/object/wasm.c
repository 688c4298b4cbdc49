/*
 * WebAssembly. The coverage mapping is in custom sections. What the program itself uses is in data
 * segments, whose names are kept apart: in the "name" section, or "linking" in an object file.
 */
#include "object/formats.h"

enum {
    PREAMBLE_SIZE = 8,
    LONGEST_HEADER = 64, /* of a section, with any name that we know */
    SECTION_CUSTOM = 0,
    SECTION_DATA = 11,
    NAMES_OF_SEGMENTS = 9,
    LINKING_SEGMENT_INFO = 5,
    SEGMENT_IS_PASSIVE = 1,
    SEGMENT_NAMES_MEMORY = 2,
    OPCODE_END = 0x0b,
    OPCODE_I32_CONST = 0x41,
    OPCODE_I64_CONST = 0x42,
    OPCODE_GLOBAL_GET = 0x23,
};

typedef PT_VECTOR(pt_section) segment_list;

static pt_string read_name(pt_cursor *cursor) {
    return pt_string_of_bytes(pt_cursor_bytes(cursor, pt_cursor_uleb128(cursor)));
}

/* The constant in a segment's address expression. */
static uint64_t read_address(pt_image *image, pt_cursor *cursor) {
    uint64_t address = 0;
    for (uint8_t opcode; (opcode = pt_cursor_u8(cursor)) != OPCODE_END && !cursor->overrun;) {
        if (opcode == OPCODE_I32_CONST || opcode == OPCODE_I64_CONST)
            address = pt_cursor_uleb128(cursor);
        else if (opcode == OPCODE_GLOBAL_GET)
            pt_cursor_uleb128(cursor);
        if (opcode == OPCODE_I64_CONST) {
            image->pointer_size = 8;
            image->architecture = "wasm64";
        }
    }
    return address;
}

static pt_error *read_segments(pt_image_reader *reader, pt_section data, segment_list *segments) {
    pt_cursor cursor;
    PT_TRY(pt_reader_load(reader, data.offset, data.size, &cursor));
    for (uint64_t left = pt_cursor_uleb128(&cursor); left && !cursor.overrun; left--) {
        uint64_t flags = pt_cursor_uleb128(&cursor);
        if (flags & SEGMENT_NAMES_MEMORY)
            pt_cursor_uleb128(&cursor);
        pt_section segment = {.has_contents = true};
        if (!(flags & SEGMENT_IS_PASSIVE))
            segment.address = read_address(&reader->image, &cursor);
        segment.size = pt_cursor_uleb128(&cursor);
        segment.offset = data.offset + cursor.position;
        pt_cursor_skip(&cursor, segment.size);
        PT_TRY_ALLOC(PT_PUSH(segments, segment));
    }
    return pt_cursor_check(&cursor, "the wasm data section");
}

static pt_error *name_segments(pt_image_reader *reader, pt_cursor list, bool is_linking,
                               const segment_list *segments) {
    uint64_t count = pt_cursor_uleb128(&list);
    for (uint64_t i = 0; i < count && !list.overrun; i++) {
        uint64_t index = is_linking ? i : pt_cursor_uleb128(&list);
        pt_string name = read_name(&list);
        if (is_linking) {
            pt_cursor_uleb128(&list); /* alignment */
            pt_cursor_uleb128(&list); /* flags */
        }
        if (index < segments->count)
            PT_TRY(pt_reader_add_section(reader, name, segments->items[index]));
    }
    return pt_cursor_check(&list, "the names of wasm segments");
}

static pt_error *read_names(pt_image_reader *reader, pt_section names, bool is_linking,
                            const segment_list *segments) {
    pt_cursor cursor;
    PT_TRY(pt_reader_load(reader, names.offset, names.size, &cursor));
    if (is_linking)
        pt_cursor_uleb128(&cursor); /* version */
    while (pt_cursor_left(&cursor)) {
        uint8_t type = pt_cursor_u8(&cursor);
        pt_bytes list = pt_cursor_bytes(&cursor, pt_cursor_uleb128(&cursor));
        if (type == (is_linking ? LINKING_SEGMENT_INFO : NAMES_OF_SEGMENTS))
            return name_segments(reader, pt_cursor_on(list, false), is_linking, segments);
    }
    return NULL;
}

static pt_error *read_custom_section(pt_image_reader *reader, pt_string name, pt_section section,
                                     const segment_list *segments) {
    if (pt_string_equal(name, pt_string_of("linking"))) {
        reader->image.is_linked = false;
        return read_names(reader, section, true, segments);
    }
    if (pt_string_equal(name, pt_string_of("name")) && reader->image.is_linked)
        return read_names(reader, section, false, segments);
    if (pt_string_equal(name, pt_string_of("build_id"))) {
        pt_cursor id;
        PT_TRY(pt_reader_load(reader, section.offset, section.size, &id));
        return pt_reader_set_build_id(reader, pt_bytes_of_string(read_name(&id)));
    }
    return pt_reader_add_section(reader, name, section);
}

pt_error *pt_read_wasm(pt_image_reader *reader) {
    pt_image *image = &reader->image;
    image->format = PT_IMAGE_WASM;
    image->architecture = "wasm32";
    image->pointer_size = 4;
    image->is_linked = true;

    PT_SCOPED(pt_vector_release) segment_list segments = {0};
    for (uint64_t offset = PREAMBLE_SIZE; offset < image->size;) {
        pt_cursor header;
        PT_TRY(pt_reader_peek(reader, offset, LONGEST_HEADER, &header));
        uint8_t type = pt_cursor_u8(&header);
        if (type == '\n' && header.size < 8)
            break; /* the padding of a BSD archive */
        uint64_t size = pt_cursor_uleb128(&header);
        uint64_t end = pt_saturating_add(offset + header.position, size);
        if (header.overrun || end > image->size)
            return pt_error_at(PT_ERROR_TRUNCATED, offset, "truncated: ends inside a wasm section");
        pt_string name = type == SECTION_CUSTOM ? read_name(&header) : (pt_string){0};
        uint64_t start = PT_MIN(offset + header.position, end);
        pt_section section = {.offset = start, .size = end - start, .has_contents = true};
        if (type == SECTION_CUSTOM)
            PT_TRY(read_custom_section(reader, name, section, &segments));
        else if (type == SECTION_DATA)
            PT_TRY(read_segments(reader, section, &segments));
        pt_arena_free(&reader->scratch);
        offset = end;
    }
    return NULL;
}
