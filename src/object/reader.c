/*
 * What the reader of each format does to its image: load a range, add a section or an inner image.
 */
#include "base/text.h"
#include "object/formats.h"

#include <stdio.h>

pt_error *pt_reader_load(pt_image_reader *reader, uint64_t offset, uint64_t size,
                         pt_cursor *cursor) {
    const pt_image *image = &reader->image;
    pt_bytes bytes;
    PT_TRY(pt_check_range(offset, size, image->size, image->name));
    PT_TRY(pt_file_load(image->file, image->offset + offset, size, &reader->scratch, &bytes));
    *cursor = pt_cursor_on(bytes, image->big_endian);
    return NULL;
}

pt_error *pt_reader_peek(pt_image_reader *reader, uint64_t offset, uint64_t size,
                         pt_cursor *cursor) {
    PT_TRY(pt_check_range(offset, 0, reader->image.size, reader->image.name));
    return pt_reader_load(reader, offset, PT_MIN(size, reader->image.size - offset), cursor);
}

pt_section_kind pt_section_kind_of(pt_string name) {
    static const struct {
        pt_section_kind kind;
        const char *names[3];
    } known[] = {
        {PT_SECTION_COVERAGE_FUNCTIONS, {"__llvm_covfun", ".lcovfun"}},
        {PT_SECTION_COVERAGE_FILES, {"__llvm_covmap", ".lcovmap"}},
        {PT_SECTION_COUNTERS, {"__llvm_prf_cnts", ".lprfc"}},
        {PT_SECTION_BITMAPS, {"__llvm_prf_bits", ".lprfb"}},
        {PT_SECTION_RECORDS, {"__llvm_prf_data", ".lprfd"}},
        {PT_SECTION_NAMES, {"__llvm_prf_names", ".lprfn"}},
        {PT_SECTION_CORRELATION_RECORDS, {"__llvm_covdata", ".lcovd"}},
        {PT_SECTION_CORRELATION_NAMES, {"__llvm_covnames", ".lcovn"}},
        {PT_SECTION_DEBUG_INFO, {".debug_info", ".zdebug_info", "__debug_info"}},
        {PT_SECTION_LINE_TABLES, {".debug_line"}},
        {PT_SECTION_LINE_STRINGS, {".debug_line_str"}},
        {PT_SECTION_SYMBOLS, {".symtab"}},
        {PT_SECTION_SYMBOL_NAMES, {".strtab"}},
        {PT_SECTION_DEVICE_IMAGES, {".llvm.offloading", ".hip_fatbin", ".hip_fat"}},
    };
    for (size_t i = 0; i < PT_COUNT_OF(known); i++)
        for (size_t j = 0; j < PT_COUNT_OF(known[i].names) && known[i].names[j]; j++)
            if (pt_string_equal(name, pt_string_of(known[i].names[j])))
                return known[i].kind;
    return pt_consume_prefix(&name, "__debug_") ? PT_SECTION_DEBUG_OTHER : PT_SECTION_OTHER;
}

pt_error *pt_reader_add_section(pt_image_reader *reader, pt_string name, pt_section section) {
    if ((section.kind = pt_section_kind_of(name)) == PT_SECTION_OTHER)
        return NULL;
    memcpy(section.name, name.data, PT_MIN(name.size, sizeof section.name - 1));
    if (section.has_contents)
        PT_TRY(
            pt_check_range(section.offset, section.size, reader->image.size, reader->image.name));
    PT_TRY_ALLOC(PT_PUSH(&reader->sections, section));
    return NULL;
}

pt_error *pt_reader_set_build_id(pt_image_reader *reader, pt_bytes id) {
    PT_TRY_ALLOC(id.data = pt_arena_copy(&reader->object->arena, id.data, id.size));
    reader->image.build_id = id;
    return NULL;
}

pt_string pt_table_string(pt_bytes table, uint64_t offset) {
    enum { NAME_LIMIT = 4096 }; /* keeps a table without NULs from costing quadratic time */
    if (offset >= table.size)
        return (pt_string){"", 0};
    const char *text = (const char *)table.data + offset;
    return (pt_string){text,
                       pt_strnlen(text, PT_MIN(table.size - (size_t)offset, (size_t)NAME_LIMIT))};
}

pt_error *pt_reader_inner_image(pt_image_reader *reader, uint64_t offset, uint64_t size,
                                pt_image *inner) {
    const pt_image *outer = &reader->image;
    *inner = (pt_image){.file = outer->file,
                        .offset = outer->offset + offset,
                        .size = size,
                        .name = outer->name,
                        .slice = outer->slice,
                        .is_device = outer->is_device};
    return pt_check_range(offset, size, outer->size, outer->name);
}

pt_error *pt_reader_move_to_memory(pt_image_reader *reader, pt_bytes bytes, pt_image *image) {
    pt_file *file = PT_ARENA_NEW(&reader->object->arena, pt_file, 1);
    PT_TRY_ALLOC(file);
    *file = pt_file_of_memory(bytes, reader->image.name);
    image->file = file;
    image->offset = 0;
    image->size = bytes.size;
    return NULL;
}

pt_error *pt_reader_add_inner(pt_image_reader *reader, pt_image inner, pt_string label) {
    if (label.size) {
        size_t size = strlen(inner.name) + label.size + sizeof "()";
        char *name = pt_arena_alloc(&reader->object->arena, size);
        PT_TRY_ALLOC(name);
        snprintf(name, size, "%s(%.*s)", inner.name, PT_STRING_ARGS(label));
        inner.name = name;
    }
    return pt_error_in_file(reader->add_image(reader->object, inner, reader->depth + 1),
                            inner.name);
}
