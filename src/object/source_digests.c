/* libdw reads these tables too, but passes over the digests. See section 6.2.4 of DWARF 5. */
#include "object/source_digests.h"

#include "base/cursor.h"
#include "base/inflate.h"
#include "base/path.h"
#include "base/vector.h"
#include "object/object.h"

enum {
    DW_FORM_string = 0x08,
    DW_FORM_udata = 0x0f,
    DW_FORM_data16 = 0x1e,
    DW_FORM_line_strp = 0x1f
};
enum { DW_LNCT_path = 1, DW_LNCT_directory_index = 2, DW_LNCT_MD5 = 5 };

typedef struct {
    pt_string path;
    uint64_t folder, digest;
} table_entry;

typedef PT_VECTOR(table_entry) entry_list;

typedef struct {
    pt_cursor unit;
    pt_bytes strings;
    bool has_long_offsets;
} table_reader;

static uint64_t read_offset(table_reader *reader) {
    return reader->has_long_offsets ? pt_cursor_u64(&reader->unit) : pt_cursor_u32(&reader->unit);
}

static pt_string read_string(pt_cursor *cursor) {
    const char *start = (const char *)cursor->data + cursor->position;
    size_t size = pt_strnlen(start, pt_cursor_left(cursor));
    pt_cursor_skip(cursor, size + 1);
    return (pt_string){start, size};
}

/* Knows the forms that clang and rustc write. */
static void read_field(table_reader *reader, uint64_t content, uint64_t form, table_entry *entry) {
    pt_cursor *unit = &reader->unit, strings = pt_cursor_on(reader->strings, false);
    pt_string text = {0};
    uint64_t number = 0;
    if (form == DW_FORM_string) {
        text = read_string(unit);
    } else if (form == DW_FORM_line_strp) {
        pt_cursor_seek(&strings, read_offset(reader));
        text = read_string(&strings);
    } else if (form == DW_FORM_udata) {
        number = pt_cursor_uleb128(unit);
    } else if (form == DW_FORM_data16) {
        pt_bytes bytes = pt_cursor_bytes(unit, 16);
        number = bytes.size ? pt_load64(bytes.data, false) : 0;
    } else {
        pt_cursor_fail(unit);
    }
    entry->path = content == DW_LNCT_path ? text : entry->path;
    entry->folder = content == DW_LNCT_directory_index ? number : entry->folder;
    entry->digest = content == DW_LNCT_MD5 ? number : entry->digest;
}

static pt_error *read_entries(table_reader *reader, entry_list *entries) {
    pt_cursor *unit = &reader->unit;
    uint64_t formats[UINT8_MAX][2];
    uint8_t format_count = pt_cursor_u8(unit);
    for (size_t i = 0; i < format_count; i++) {
        formats[i][0] = pt_cursor_uleb128(unit);
        formats[i][1] = pt_cursor_uleb128(unit);
    }
    entries->count = 0;
    for (uint64_t left = pt_cursor_uleb128(unit); left && format_count && !unit->overrun; left--) {
        table_entry entry = {0};
        for (size_t i = 0; i < format_count; i++)
            read_field(reader, formats[i][0], formats[i][1], &entry);
        PT_TRY_ALLOC(PT_PUSH(entries, entry));
    }
    return NULL;
}

static pt_error *visit_unit(table_reader *reader, pt_digest_visitor *visit, void *context) {
    pt_cursor *unit = &reader->unit;
    if (pt_cursor_u16(unit) != 5)
        return NULL;
    pt_cursor_skip(unit, 2);
    read_offset(reader);
    pt_cursor_skip(unit, 5);
    pt_cursor_skip(unit, (uint8_t)(pt_cursor_u8(unit) - 1)); /* the lengths of the opcodes */
    PT_SCOPED(pt_vector_release) entry_list folders = {0}, files = {0};
    PT_TRY(read_entries(reader, &folders));
    PT_TRY(read_entries(reader, &files));

    PT_SCOPED(pt_output_free) pt_output folder = {0}, path = {0};
    for (size_t i = 0; i < files.count && !unit->overrun; i++) {
        const table_entry *file = &files.items[i];
        if (!file->digest || file->folder >= folders.count)
            continue;
        folder.size = path.size = 0;
        pt_put_clean_path(&folder, file->folder ? folders.items[0].path : (pt_string){0},
                          folders.items[file->folder].path);
        PT_TRY(pt_output_finish(&folder));
        pt_put_clean_path(&path, pt_output_text(&folder), file->path);
        PT_TRY(pt_output_finish(&path));
        PT_TRY(visit(context, pt_output_text(&path), file->digest));
    }
    return NULL;
}

pt_error *pt_parse_source_digests(pt_bytes tables, pt_bytes strings, bool big_endian,
                                  pt_digest_visitor *visit, void *context) {
    for (pt_cursor cursor = pt_cursor_on(tables, big_endian); pt_cursor_left(&cursor);) {
        uint64_t size = pt_cursor_u32(&cursor);
        bool is_long = size == UINT32_MAX;
        pt_bytes unit = pt_cursor_bytes(&cursor, is_long ? pt_cursor_u64(&cursor) : size);
        PT_TRY(visit_unit(&(table_reader){pt_cursor_on(unit, big_endian), strings, is_long}, visit,
                          context));
    }
    return NULL;
}

static pt_error *load_section(const pt_image *image, pt_section_kind kind, pt_arena *arena,
                              pt_bytes *contents) {
    enum { ELFCOMPRESS_ZSTD = 2 };
    PT_TRY(pt_image_load(image, kind, arena, contents));
    if (!contents->size || !pt_image_find(image, kind)->is_compressed)
        return NULL;
    pt_cursor header = pt_cursor_on(*contents, image->big_endian);
    uint32_t method = pt_cursor_u32(&header);
    pt_cursor_align(&header, image->pointer_size);
    uint64_t size = image->pointer_size == 8 ? pt_cursor_u64(&header) : pt_cursor_u32(&header);
    pt_cursor_skip(&header, image->pointer_size); /* the alignment */
    pt_bytes stream = pt_cursor_bytes(&header, pt_cursor_left(&header));
    PT_TRY(pt_cursor_check(&header, "a compressed section"));
    return (method == ELFCOMPRESS_ZSTD ? pt_expand_zstd : pt_inflate)(stream, size, arena,
                                                                      contents);
}

static pt_error *load_tables(pt_object *object, const char *binary, pt_bytes *tables,
                             pt_bytes *strings) {
    PT_TRY(pt_object_open(object, binary));
    const pt_image *image = object->images.items;
    /* In an object file the offsets of the names are still to be relocated. */
    if (!object->images.count || !image->is_linked || image->format != PT_IMAGE_ELF)
        return NULL;
    PT_TRY(load_section(image, PT_SECTION_LINE_TABLES, &object->arena, tables));
    return load_section(image, PT_SECTION_LINE_STRINGS, &object->arena, strings);
}

pt_error *pt_visit_source_digests(const char *binary, pt_digest_visitor *visit, void *context) {
    if (!pt_is_regular_file(binary))
        return NULL;
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_bytes tables = {0}, strings = {0};
    pt_error *error = load_tables(&object, binary, &tables, &strings);
    if (!error && tables.size)
        return pt_parse_source_digests(tables, strings, object.images.items[0].big_endian, visit,
                                       context);
    if (error && (error->code == PT_ERROR_NO_MEMORY || error->code == PT_ERROR_SYSTEM))
        return error;
    pt_error_free(error);
    return NULL;
}
