/* COFF object files, ordinary and "big", and PE programs and libraries. */
#include "base/text.h"
#include "object/formats.h"

enum {
    PE_POINTER_OFFSET = 0x3c,
    HEADER_SIZE = 20,
    BIG_HEADER_SIZE = 56,
    SECTION_HEADER_SIZE = 40,
    NAME_SIZE = 8,
    PE32_PLUS_MAGIC = 0x20b,
    DEBUG_DIRECTORY = 6,
    DEBUG_ENTRY_SIZE = 28,
    DEBUG_TYPE_CODEVIEW = 2,
    GUID_SIZE = 16,
};

typedef struct {
    uint64_t table_offset, strings_offset;
    uint32_t section_count;
    uint64_t image_base;
    uint32_t debug_address, debug_size;
} coff_layout;

static const struct machine {
    uint16_t number;
    uint8_t pointer_size;
    const char *architecture;
} machines[] = {
    {0x8664, 8, "x86_64"}, {0x14c, 4, "i386"},   {0xaa64, 8, "arm64"},
    {0xa641, 8, "arm64"},  {0xa64e, 8, "arm64"}, {0x1c4, 4, "arm"},
};

static const struct machine *find_machine(uint16_t number) {
    for (size_t i = 0; i < PT_COUNT_OF(machines); i++)
        if (machines[i].number == number)
            return &machines[i];
    return NULL;
}

/* Import stubs and compiler bytecode start the same way, but with other versions and ids. */
static bool is_big_object(pt_bytes start) {
    return start.size >= 16 && memcmp(start.data, "\0\0\xff\xff\2\0", 6) == 0 &&
           memcmp(start.data + 12, "\xc7\xa1\xba\xd1", 4) == 0;
}

bool pt_looks_like_coff(pt_bytes start) {
    return is_big_object(start) || (start.size >= 16 && find_machine(pt_load16(start.data, false)));
}

static void set_machine(pt_image *image, uint16_t number) {
    const struct machine *machine = find_machine(number);
    image->architecture = machine ? machine->architecture : "";
    image->pointer_size = machine ? machine->pointer_size : 8;
}

static void read_big_header(pt_image *image, pt_cursor *header, coff_layout *layout) {
    pt_cursor_seek(header, 6);
    set_machine(image, pt_cursor_u16(header));
    pt_cursor_seek(header, BIG_HEADER_SIZE - 12);
    layout->section_count = pt_cursor_u32(header);
    layout->strings_offset = pt_cursor_u32(header);
    layout->strings_offset += pt_cursor_u32(header) * UINT64_C(20); /* past the symbols */
    layout->table_offset = BIG_HEADER_SIZE;
}

static void read_header(pt_image *image, pt_cursor *header, coff_layout *layout) {
    set_machine(image, pt_cursor_u16(header));
    layout->section_count = pt_cursor_u16(header);
    pt_cursor_u32(header); /* time */
    layout->strings_offset = pt_cursor_u32(header);
    layout->strings_offset += pt_cursor_u32(header) * UINT64_C(18); /* past the symbols */
    layout->table_offset += HEADER_SIZE + (uint64_t)pt_cursor_u16(header);
    if (!image->is_linked)
        return;

    pt_cursor_seek(header, HEADER_SIZE);
    bool wide = pt_cursor_u16(header) == PE32_PLUS_MAGIC;
    pt_cursor_seek(header, HEADER_SIZE + (wide ? 24 : 28));
    layout->image_base = wide ? pt_cursor_u64(header) : pt_cursor_u32(header);
    pt_cursor_seek(header, HEADER_SIZE + (wide ? 108 : 92));
    if (pt_cursor_u32(header) > DEBUG_DIRECTORY) {
        pt_cursor_skip(header, DEBUG_DIRECTORY * 8);
        layout->debug_address = pt_cursor_u32(header);
        layout->debug_size = pt_cursor_u32(header);
    }
}

/* The id that a profile carries is the GUID of the program's debug record. */
static pt_error *find_build_id(pt_image_reader *reader, uint64_t offset, uint32_t size) {
    pt_cursor entries, record;
    PT_TRY(pt_reader_peek(reader, offset, PT_MIN(size, 16U * DEBUG_ENTRY_SIZE), &entries));
    while (pt_cursor_left(&entries) >= DEBUG_ENTRY_SIZE) {
        pt_cursor_skip(&entries, 12);
        uint32_t type = pt_cursor_u32(&entries);
        pt_cursor_skip(&entries, 8);
        uint32_t record_offset = pt_cursor_u32(&entries);
        if (type != DEBUG_TYPE_CODEVIEW)
            continue;
        PT_TRY(pt_reader_load(reader, record_offset, 4 + GUID_SIZE, &record));
        if (memcmp(record.data, "RSDS", 4) == 0)
            return pt_reader_set_build_id(reader, (pt_bytes){record.data + 4, GUID_SIZE});
    }
    return NULL;
}

/* A long name is "/" and a place in the string table, which is loaded on first need. */
static pt_error *resolve_name(pt_image_reader *reader, const coff_layout *layout,
                              pt_cursor *strings, pt_string *name) {
    uint64_t offset;
    if (pt_consume_prefix(name, "/") && pt_parse_u64(*name, 10, &offset)) {
        if (!strings->data) {
            PT_TRY(pt_reader_load(reader, layout->strings_offset, 4, strings));
            PT_TRY(pt_reader_peek(reader, layout->strings_offset, pt_cursor_u32(strings), strings));
        }
        *name = pt_table_string((pt_bytes){strings->data, strings->size}, offset);
    }
    /* What follows a dollar sign only orders the pieces for the linker. */
    pt_string order;
    pt_split(*name, '$', name, &order);
    return NULL;
}

static pt_error *read_sections(pt_image_reader *reader, const coff_layout *layout) {
    pt_cursor table, strings = {0};
    PT_TRY(pt_reader_load(reader, layout->table_offset,
                          (uint64_t)layout->section_count * SECTION_HEADER_SIZE, &table));
    bool wants_build_id = layout->debug_size != 0;
    while (pt_cursor_left(&table)) {
        pt_string name = pt_table_string(pt_cursor_bytes(&table, NAME_SIZE), 0);
        uint32_t loaded_size = pt_cursor_u32(&table);
        uint32_t address = pt_cursor_u32(&table);
        uint32_t stored_size = pt_cursor_u32(&table);
        uint64_t offset = pt_cursor_u32(&table);
        pt_cursor_skip(&table, 16);

        if (wants_build_id && layout->debug_address - address < stored_size) {
            wants_build_id = false;
            PT_TRY(find_build_id(reader, offset + (layout->debug_address - address),
                                 layout->debug_size));
        }
        pt_section section = {.offset = offset,
                              .size = stored_size,
                              .address = layout->image_base + address,
                              .has_contents = offset != 0};
        if (reader->image.is_linked)
            section.size = offset ? PT_MIN(loaded_size, stored_size) : loaded_size;
        PT_TRY(resolve_name(reader, layout, &strings, &name));
        PT_TRY(pt_reader_add_section(reader, name, section));
    }
    return NULL;
}

pt_error *pt_read_coff(pt_image_reader *reader) {
    enum { LONGEST_HEADERS = 512 };
    pt_image *image = &reader->image;
    coff_layout layout = {0};
    pt_cursor header;
    PT_TRY(pt_reader_peek(reader, 0, LONGEST_HEADERS, &header));
    image->format = PT_IMAGE_COFF;
    image->is_linked = header.data[0] == 'M';
    if (image->is_linked) {
        pt_cursor_seek(&header, PE_POINTER_OFFSET);
        uint64_t signature_offset = pt_cursor_u32(&header);
        PT_TRY(pt_reader_peek(reader, PT_MIN(signature_offset, image->size), 4, &header));
        if (pt_cursor_u32(&header) != ('P' | 'E' << 8))
            return pt_error_new(PT_ERROR_UNSUPPORTED, "not a PE program: it has no PE header");
        layout.table_offset = signature_offset + 4;
        PT_TRY(pt_reader_peek(reader, layout.table_offset, LONGEST_HEADERS, &header));
    }
    if (is_big_object((pt_bytes){header.data, header.size}))
        read_big_header(image, &header, &layout);
    else
        read_header(image, &header, &layout);
    PT_TRY(pt_cursor_check(&header, "the COFF header"));
    return read_sections(reader, &layout);
}
