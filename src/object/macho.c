/* Mach-O images, and the universal binaries that hold one per architecture. */
#include "object/formats.h"

enum {
    NAME_SIZE = 16,
    UUID_SIZE = 16,
    FILE_TYPE_OBJECT = 1,
    COMMAND_SEGMENT = 0x1,
    COMMAND_SEGMENT_64 = 0x19,
    COMMAND_UUID = 0x1b,
    SECTION_TYPE_ZERO_FILL = 1,
    CPU_X86 = 7,
    CPU_ARM = 12,
    CPU_POWERPC = 18,
    CPU_64_BIT = 0x01000000,
    CPU_64_BIT_SHORT_POINTERS = 0x02000000,
    SUBTYPE_MASK = 0xffffff,
    ANY_SUBTYPE = SUBTYPE_MASK + 1,
};

static const char *read_architecture(pt_cursor *cursor) {
    static const struct {
        uint32_t cpu, subtype;
        const char *name;
    } known[] = {
        {CPU_X86 | CPU_64_BIT, 8, "x86_64h"},
        {CPU_X86 | CPU_64_BIT, ANY_SUBTYPE, "x86_64"},
        {CPU_X86, ANY_SUBTYPE, "i386"},
        {CPU_ARM | CPU_64_BIT, 2, "arm64e"},
        {CPU_ARM | CPU_64_BIT, ANY_SUBTYPE, "arm64"},
        {CPU_ARM | CPU_64_BIT_SHORT_POINTERS, ANY_SUBTYPE, "arm64_32"},
        {CPU_ARM, 6, "armv6"},
        {CPU_ARM, 9, "armv7"},
        {CPU_ARM, 11, "armv7s"},
        {CPU_ARM, 12, "armv7k"},
        {CPU_ARM, ANY_SUBTYPE, "arm"},
        {CPU_POWERPC, ANY_SUBTYPE, "ppc"},
        {CPU_POWERPC | CPU_64_BIT, ANY_SUBTYPE, "ppc64"},
    };
    uint32_t cpu = pt_cursor_u32(cursor);
    uint32_t subtype = pt_cursor_u32(cursor) & SUBTYPE_MASK;
    for (size_t i = 0; i < PT_COUNT_OF(known); i++)
        if (known[i].cpu == cpu && (known[i].subtype == subtype || known[i].subtype == ANY_SUBTYPE))
            return known[i].name;
    return "";
}

static pt_error *read_segment(pt_image_reader *reader, pt_cursor *segment) {
    unsigned word = reader->image.pointer_size;
    pt_cursor_skip(segment, NAME_SIZE + 4 * word + 8); /* name, places, protections */
    uint32_t count = pt_cursor_u32(segment);
    pt_cursor_u32(segment); /* flags */
    for (uint32_t i = 0; i < count && !segment->overrun; i++) {
        pt_string name = pt_table_string(pt_cursor_bytes(segment, NAME_SIZE), 0);
        pt_cursor_skip(segment, NAME_SIZE);
        pt_section section = {.address = pt_reader_word(reader, segment)};
        section.size = pt_reader_word(reader, segment);
        section.offset = pt_cursor_u32(segment);
        pt_cursor_skip(segment, 12); /* alignment and relocations */
        uint8_t type = (uint8_t)pt_cursor_u32(segment);
        pt_cursor_skip(segment, 4 + word); /* reserved */
        section.has_contents = section.offset && type != SECTION_TYPE_ZERO_FILL;
        PT_TRY(pt_reader_add_section(reader, name, section));
    }
    return pt_cursor_check(segment, "a Mach-O segment");
}

pt_error *pt_read_macho(pt_image_reader *reader) {
    pt_image *image = &reader->image;
    pt_cursor header, commands;
    PT_TRY(pt_reader_load(reader, 0, 7 * 4, &header));
    image->format = PT_IMAGE_MACHO;
    image->big_endian = header.big_endian = header.data[0] == 0xfe;
    image->pointer_size = pt_cursor_u32(&header) == 0xfeedfacf ? 8 : 4;
    image->architecture = read_architecture(&header);
    image->is_linked = pt_cursor_u32(&header) != FILE_TYPE_OBJECT;
    uint32_t count = pt_cursor_u32(&header);
    PT_TRY(pt_reader_load(reader, pt_align_up(header.size, image->pointer_size),
                          pt_cursor_u32(&header), &commands));

    for (uint32_t i = 0; i < count; i++) {
        uint32_t type = pt_cursor_u32(&commands);
        uint64_t size = pt_cursor_u32(&commands);
        pt_cursor command = pt_cursor_on(pt_cursor_bytes(&commands, size - 8), image->big_endian);
        PT_TRY(pt_cursor_check(&commands, "the Mach-O load commands"));
        if (type == COMMAND_SEGMENT || type == COMMAND_SEGMENT_64)
            PT_TRY(read_segment(reader, &command));
        else if (type == COMMAND_UUID)
            PT_TRY(pt_reader_set_build_id(reader, pt_cursor_bytes(&command, UUID_SIZE)));
    }
    return NULL;
}

pt_error *pt_read_universal(pt_image_reader *reader) {
    pt_cursor header, table;
    reader->image.big_endian = true;
    PT_TRY(pt_reader_load(reader, 0, 8, &header));
    bool wide = pt_cursor_u32(&header) == 0xcafebabf;
    reader->image.pointer_size = wide ? 8 : 4;
    uint64_t count = pt_cursor_u32(&header);
    PT_TRY(pt_reader_load(reader, header.size, count * (wide ? 32 : 20), &table));
    for (uint64_t i = 0; i < count; i++) {
        const char *architecture = read_architecture(&table);
        uint64_t offset = pt_reader_word(reader, &table);
        uint64_t size = pt_reader_word(reader, &table);
        pt_reader_word(reader, &table); /* alignment */
        pt_image slice;
        PT_TRY(pt_reader_inner_image(reader, offset, size, &slice));
        slice.slice = architecture;
        PT_TRY(pt_reader_add_inner(reader, slice, pt_string_of(architecture)));
    }
    return NULL;
}
