/* Recognises formats, and walks down through containers to the images. */
#include "object/formats.h"

enum { NESTING_LIMIT = 5, IMAGE_LIMIT = 1 << 20 };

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
    {MAGIC("BC\xc0\xde"), pt_read_bitcode, false},
    {MAGIC("\xde\xc0\x17\x0b"), pt_read_bitcode, false},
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
        .object = object, .image = image, .depth = depth, .add_image = add_image};
    pt_cursor start;
    PT_TRY(pt_reader_peek(&reader, 0, PT_OBJECT_MAGIC_SIZE, &start));
    const known_format *format = recognise((pt_bytes){start.data, start.size});
    if (!format)
        return depth ? NULL
                     : pt_error_new(PT_ERROR_UNSUPPORTED,
                                    "not a program, library, object file or archive");
    PT_TRY(format->read(&reader));
    return format->is_container ? NULL : keep_image(&reader);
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

bool pt_is_object_file(const char *path) {
    if (!pt_is_regular_file(path))
        return false;
    PT_SCOPED(pt_object_close) pt_object object;
    pt_error *error = pt_object_open(&object, path);
    bool opened = !error;
    pt_error_free(error);
    return opened;
}
