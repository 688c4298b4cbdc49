/* ELF, in either class and byte order. */
#include "object/formats.h"

/* From the System V ABI, under its names. Only some systems have a header for them. */
enum { EI_CLASS = 4, EI_NIDENT = 16, ELFCLASS64 = 2, ELFDATA2MSB = 2, ET_REL = 1 };
enum { SHT_NOTE = 7, SHT_NOBITS = 8, SHF_COMPRESSED = 0x800, SHN_XINDEX = 0xffff };
enum { EM_386 = 3, EM_PPC = 20, EM_PPC64 = 21, EM_S390 = 22, EM_ARM = 40, EM_X86_64 = 62 };
enum { EM_AARCH64 = 183, EM_AMDGPU = 224, EM_RISCV = 243, NT_GNU_BUILD_ID = 3 };

enum { FILE_HEADER_SIZE_64 = 64, SECTION_HEADER_SIZE_64 = 64, SECTION_HEADER_SIZE_32 = 40 };
enum { NOTES_LIMIT = 4096, NOTE_TABLE_LIMIT = 64 };

typedef struct {
    uint32_t name, type, link;
    uint64_t flags, address, offset, size, alignment;
} section_header;

static const char *architecture_of(unsigned machine, bool is_64_bit) {
    switch (machine) {
    case EM_X86_64:
        return "x86_64";
    case EM_386:
        return "i386";
    case EM_AARCH64:
        return "arm64";
    case EM_ARM:
        return "arm";
    case EM_PPC:
        return "ppc";
    case EM_PPC64:
        return "ppc64";
    case EM_RISCV:
        return is_64_bit ? "riscv64" : "riscv32";
    case EM_S390:
        return "s390x";
    case EM_AMDGPU:
        return "amdgcn";
    default:
        return "";
    }
}

static size_t section_header_size(const pt_image_reader *reader) {
    return reader->image.pointer_size == 8 ? SECTION_HEADER_SIZE_64 : SECTION_HEADER_SIZE_32;
}

static section_header read_section_header(const pt_image_reader *reader, pt_cursor table,
                                          uint64_t index) {
    pt_cursor_seek(&table, index * section_header_size(reader));
    section_header header;
    header.name = pt_cursor_u32(&table);
    header.type = pt_cursor_u32(&table);
    header.flags = pt_reader_word(reader, &table);
    header.address = pt_reader_word(reader, &table);
    header.offset = pt_reader_word(reader, &table);
    header.size = pt_reader_word(reader, &table);
    header.link = pt_cursor_u32(&table);
    pt_cursor_u32(&table); /* info */
    header.alignment = pt_reader_word(reader, &table);
    return header;
}

static pt_error *find_build_id(pt_image_reader *reader, const section_header *section) {
    pt_cursor notes;
    PT_TRY(pt_reader_peek(reader, section->offset, PT_MIN(section->size, NOTES_LIMIT), &notes));
    size_t alignment = section->alignment == 8 ? 8 : 4;
    while (pt_cursor_left(&notes)) {
        uint32_t name_size = pt_cursor_u32(&notes);
        uint32_t id_size = pt_cursor_u32(&notes);
        uint32_t type = pt_cursor_u32(&notes);
        pt_bytes name = pt_cursor_bytes(&notes, name_size);
        pt_cursor_align(&notes, alignment);
        pt_bytes id = pt_cursor_bytes(&notes, id_size);
        pt_cursor_align(&notes, alignment);
        if (type == NT_GNU_BUILD_ID && pt_bytes_equal(name, (pt_bytes){(const uint8_t *)"GNU", 4}))
            return pt_reader_set_build_id(reader, id);
    }
    return NULL;
}

static pt_error *read_sections(pt_image_reader *reader, uint64_t offset, uint64_t count,
                               uint32_t names_index) {
    /* Numbers too large for the file header are kept in the first section header. */
    pt_cursor table, names;
    if (count == 0 || names_index == SHN_XINDEX) {
        PT_TRY(pt_reader_load(reader, offset, section_header_size(reader), &table));
        section_header first = read_section_header(reader, table, 0);
        count = count ? count : PT_MIN(first.size, UINT32_MAX);
        names_index = names_index == SHN_XINDEX ? first.link : names_index;
    }
    PT_TRY(pt_reader_load(reader, offset, count * section_header_size(reader), &table));
    section_header header = read_section_header(reader, table, names_index);
    PT_TRY(pt_reader_load(reader, header.offset, header.size, &names));

    unsigned note_tables = 0;
    for (uint64_t i = 1; i < count; i++) {
        header = read_section_header(reader, table, i);
        if (header.type == SHT_NOTE && !reader->image.build_id.size &&
            note_tables++ < NOTE_TABLE_LIMIT)
            PT_TRY(find_build_id(reader, &header));
        PT_TRY(pt_reader_add_section(
            reader, pt_table_string((pt_bytes){names.data, names.size}, header.name),
            (pt_section){.offset = header.offset,
                         .size = header.size,
                         .address = header.address,
                         .has_contents = header.type != SHT_NOBITS,
                         .is_compressed = header.flags & SHF_COMPRESSED}));
    }
    return NULL;
}

pt_error *pt_read_elf(pt_image_reader *reader) {
    pt_image *image = &reader->image;
    pt_cursor header;
    PT_TRY(pt_reader_peek(reader, 0, FILE_HEADER_SIZE_64, &header));
    pt_cursor_seek(&header, EI_CLASS);
    image->format = PT_IMAGE_ELF;
    image->pointer_size = pt_cursor_u8(&header) == ELFCLASS64 ? 8 : 4;
    image->big_endian = header.big_endian = pt_cursor_u8(&header) == ELFDATA2MSB;

    pt_cursor_seek(&header, EI_NIDENT);
    image->is_linked = pt_cursor_u16(&header) != ET_REL;
    image->architecture = architecture_of(pt_cursor_u16(&header), image->pointer_size == 8);
    pt_cursor_skip(&header, 4 + 2U * image->pointer_size); /* version, entry, program headers */
    uint64_t table_offset = pt_reader_word(reader, &header);
    pt_cursor_skip(&header, 4 + 4 * 2); /* flags, and the sizes of headers */
    uint16_t section_count = pt_cursor_u16(&header);
    uint16_t names_index = pt_cursor_u16(&header);
    PT_TRY(pt_cursor_check(&header, "the ELF header"));
    return table_offset ? read_sections(reader, table_offset, section_count, names_index) : NULL;
}
