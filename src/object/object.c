/* Recognises formats, and walks down through containers to the images. */
#include "base/text.h"
#include "object/formats.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAGIC_SIZE = 16, NESTING_LIMIT = 5, IMAGE_LIMIT = 1 << 20 };

typedef struct {
    pt_string magic;
    pt_error *(*read)(pt_image_reader *reader);
    bool is_container;
} known_format;

#define MAGIC(text) {text, sizeof(text) - 1}

static const known_format coff_object = {.read = pt_read_coff};
static const known_format formats[] = {
    {MAGIC("\177ELF"), pt_read_elf, false},
    {MAGIC("\xcf\xfa\xed\xfe"), pt_read_macho, false},
    {MAGIC("\xce\xfa\xed\xfe"), pt_read_macho, false},
    {MAGIC("\xfe\xed\xfa\xcf"), pt_read_macho, false},
    {MAGIC("\xfe\xed\xfa\xce"), pt_read_macho, false},
    {MAGIC("MZ"), pt_read_coff, false},
    {MAGIC("\0asm\1\0\0\0"), pt_read_wasm, false},
    {MAGIC("\xca\xfe\xba\xbe\0\0\0"), pt_read_universal, true},
    {MAGIC("\xca\xfe\xba\xbf\0\0\0"), pt_read_universal, true},
    {MAGIC("!<arch>\n"), pt_read_archive, true},
    {MAGIC("!<thin>\n"), pt_read_archive, true},
    {MAGIC("\x10\xff\x10\xad"), pt_read_device_images, true},
    {MAGIC("__CLANG_OFFLOAD_"), pt_read_device_images, true},
    {MAGIC("CCOB"), pt_read_device_images, true},
};

static const known_format *recognise(pt_bytes start) {
    for (size_t i = 0; i < PT_COUNT_OF(formats); i++) {
        pt_string magic = formats[i].magic;
        if (start.size >= magic.size && memcmp(start.data, magic.data, magic.size) == 0)
            return &formats[i];
    }
    return pt_looks_like_coff(start) ? &coff_object : NULL;
}

bool pt_looks_like_object(pt_bytes start) { return recognise(start) != NULL; }

static pt_error *check_range(const pt_image *image, uint64_t offset, uint64_t size) {
    if (offset <= image->size && size <= image->size - offset)
        return NULL;
    pt_error *error = pt_error_new(PT_ERROR_TRUNCATED,
                                   "truncated: has %" PRIu64 " bytes but needs at least %" PRIu64,
                                   image->size, pt_saturating_add(offset, size));
    return pt_error_in_file(error, image->name);
}

pt_error *pt_reader_load(pt_image_reader *reader, uint64_t offset, uint64_t size,
                         pt_cursor *cursor) {
    const pt_image *image = &reader->image;
    pt_bytes bytes;
    PT_TRY(check_range(image, offset, size));
    PT_TRY(pt_file_load(image->file, image->offset + offset, size, &reader->scratch, &bytes));
    *cursor = pt_cursor_on(bytes, image->big_endian);
    return NULL;
}

pt_error *pt_reader_peek(pt_image_reader *reader, uint64_t offset, uint64_t size,
                         pt_cursor *cursor) {
    PT_TRY(check_range(&reader->image, offset, 0));
    return pt_reader_load(reader, offset, PT_MIN(size, reader->image.size - offset), cursor);
}

static pt_section_kind kind_of(pt_string name) {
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
        {PT_SECTION_DEVICE_IMAGES, {".llvm.offloading", ".hip_fatbin", ".hip_fat"}},
    };
    for (size_t i = 0; i < PT_COUNT_OF(known); i++)
        for (size_t j = 0; j < PT_COUNT_OF(known[i].names) && known[i].names[j]; j++)
            if (pt_string_equal(name, pt_string_of(known[i].names[j])))
                return known[i].kind;
    return pt_consume_prefix(&name, "__debug_") ? PT_SECTION_DEBUG_OTHER : PT_SECTION_OTHER;
}

pt_error *pt_reader_add_section(pt_image_reader *reader, pt_string name, pt_section section) {
    if ((section.kind = kind_of(name)) == PT_SECTION_OTHER)
        return NULL;
    memcpy(section.name, name.data, PT_MIN(name.size, sizeof section.name - 1));
    if (section.has_contents)
        PT_TRY(check_range(&reader->image, section.offset, section.size));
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
                       strnlen(text, PT_MIN(table.size - (size_t)offset, (size_t)NAME_LIMIT))};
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
    return check_range(outer, offset, size);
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

static pt_error *keep_image(pt_image_reader *reader) {
    pt_object *object = reader->object;
    pt_image *image = &reader->image;
    image->section_count = reader->sections.count;
    PT_TRY_ALLOC(image->sections = pt_arena_copy(&object->arena, reader->sections.items,
                                                 image->section_count * sizeof(pt_section)));
    PT_TRY_ALLOC(PT_PUSH(&object->images, *image));

    for (size_t i = 0; i < image->section_count && !image->is_device; i++) {
        const pt_section *section = &image->sections[i];
        if (section->kind != PT_SECTION_DEVICE_IMAGES || !section->has_contents)
            continue;
        pt_image inner;
        PT_TRY(pt_reader_inner_image(reader, section->offset, section->size, &inner));
        PT_TRY(pt_reader_add_inner(reader, inner, (pt_string){0}));
    }
    return NULL;
}

static void free_reader(pt_image_reader *reader) {
    PT_VECTOR_FREE(&reader->sections);
    pt_arena_free(&reader->scratch);
}

static pt_error *add_image(pt_object *object, pt_image image, unsigned depth) {
    /* Entries of a container may overlap, so a small file could otherwise list a vast number. */
    if (depth > NESTING_LIMIT || ++object->entry_count > IMAGE_LIMIT)
        return pt_error_new(PT_ERROR_LIMIT, "too many nested images");
    image.architecture = "";
    PT_SCOPED(free_reader) pt_image_reader reader = {
        .object = object, .image = image, .depth = depth};
    pt_cursor start;
    PT_TRY(pt_reader_peek(&reader, 0, MAGIC_SIZE, &start));
    const known_format *format = recognise((pt_bytes){start.data, start.size});
    if (!format)
        return depth ? NULL
                     : pt_error_new(PT_ERROR_UNSUPPORTED,
                                    "not a program, library, object file or archive");
    PT_TRY(format->read(&reader));
    return format->is_container ? NULL : keep_image(&reader);
}

pt_error *pt_reader_add_inner(pt_image_reader *reader, pt_image inner, pt_string label) {
    if (label.size) {
        size_t size = strlen(inner.name) + label.size + sizeof "()";
        char *name = pt_arena_alloc(&reader->object->arena, size);
        PT_TRY_ALLOC(name);
        snprintf(name, size, "%s(%.*s)", inner.name, PT_STRING_ARGS(label));
        inner.name = name;
    }
    return pt_error_in_file(add_image(reader->object, inner, reader->depth + 1), inner.name);
}

/* Opens `path`, unless the contents are given. */
static pt_error *list_images(pt_object *object, const char *path, const pt_bytes *contents) {
    PT_TRY_ALLOC(path = pt_arena_string(&object->arena, pt_string_of(path)));
    PT_TRY_ALLOC(object->file = PT_ARENA_NEW(&object->arena, pt_file, 1));
    if (contents)
        *object->file = pt_file_of_memory(*contents, path);
    else
        PT_TRY(pt_file_open(object->file, path));
    return add_image(object,
                     (pt_image){.file = object->file, .size = object->file->size, .name = path}, 0);
}

static pt_error *open_object(pt_object *object, const char *path, const pt_bytes *contents) {
    *object = (pt_object){0};
    pt_error *error = pt_error_in_file(list_images(object, path, contents), path);
    if (error)
        pt_object_close(object);
    return error;
}

pt_error *pt_object_open(pt_object *object, const char *path) {
    return open_object(object, path, NULL);
}

pt_error *pt_object_open_memory(pt_object *object, pt_bytes bytes, const char *name) {
    return open_object(object, name, &bytes);
}

void pt_object_close(pt_object *object) {
    if (object->file)
        pt_file_close(object->file);
    PT_VECTOR_FREE(&object->images);
    pt_arena_free(&object->arena);
    *object = (pt_object){0};
}
