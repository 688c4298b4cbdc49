/* Static libraries: GNU, BSD and Windows archives, and thin ones, which only name their members. */
#include "base/path.h"
#include "base/text.h"
#include "object/formats.h"

#include <stdio.h>

enum { MAGIC_SIZE = 8, HEADER_SIZE = 60, NAME_SIZE = 16, SIZE_OFFSET = 48, SIZE_DIGITS = 10 };

typedef struct {
    pt_string name;
    uint64_t offset, size;
} archive_member;

static pt_error *read_member_header(pt_image_reader *reader, uint64_t offset,
                                    archive_member *member) {
    pt_cursor header;
    PT_TRY(pt_reader_load(reader, offset, HEADER_SIZE, &header));
    const char *text = (const char *)header.data;
    member->name = pt_trim((pt_string){text, NAME_SIZE});
    member->offset = offset + HEADER_SIZE;
    if (!pt_parse_u64(pt_trim((pt_string){text + SIZE_OFFSET, SIZE_DIGITS}), 10, &member->size))
        return pt_error_at(PT_ERROR_MALFORMED, offset, "an archive member has a damaged header");
    return NULL;
}

/* A long name is a place in the table of names, or (BSD) the first bytes of the contents. */
static pt_error *resolve_name(pt_image_reader *reader, pt_cursor long_names,
                              archive_member *member) {
    pt_string name = member->name, rest;
    uint64_t number;
    if (pt_consume_prefix(&name, "#1/") && pt_parse_u64(name, 10, &number) &&
        number <= member->size) {
        pt_cursor text;
        PT_TRY(pt_reader_load(reader, member->offset, number, &text));
        member->name = pt_table_string((pt_bytes){text.data, text.size}, 0);
        member->offset += number;
        member->size -= number;
    } else if (pt_consume_prefix(&name, "/") && pt_parse_u64(name, 10, &number)) {
        name = pt_table_string((pt_bytes){long_names.data, long_names.size}, number);
        pt_split(name, '\n', &member->name, &rest);
    }
    member->name.size -= pt_ends_with(member->name, "/");
    return NULL;
}

/* Members are read whole, since a descriptor for each could exceed the process's limit. */
static pt_error *load_thin_member(pt_image_reader *reader, pt_string name, pt_image *image) {
    const char *archive = reader->image.file->path;
    const char *slash = strrchr(archive, '/');
    pt_string folder =
        slash ? (pt_string){archive, (size_t)(slash + 1 - archive)} : pt_string_of("./");
    if (pt_root_size(name))
        folder.size = 0;
    PT_SCOPED(pt_free_pointer) char *path = malloc(folder.size + name.size + 1);
    PT_TRY_ALLOC(path);
    sprintf(path, "%.*s%.*s", PT_STRING_ARGS(folder), PT_STRING_ARGS(name));

    if (!pt_is_regular_file(path))
        return pt_error_new(PT_ERROR_NOT_FOUND, "its member %s is missing", path);
    pt_bytes contents;
    PT_TRY(pt_read_file(path, &reader->object->arena, &contents));
    PT_TRY(pt_reader_inner_image(reader, 0, 0, image));
    return pt_reader_move_to_memory(reader, contents, image);
}

/* Indexes have names such as "/", "/SYM64/" and "/<ECSYMBOLS>/". */
static bool is_index(pt_string name) {
    return pt_consume_prefix(&name, "/") &&
           (!name.size || name.data[0] < '0' || name.data[0] > '9');
}

pt_error *pt_read_archive(pt_image_reader *reader) {
    pt_cursor magic, long_names = {0};
    PT_TRY(pt_reader_load(reader, 0, MAGIC_SIZE, &magic));
    bool is_thin = memcmp(magic.data, "!<thin>", 7) == 0;
    if (is_thin && (reader->depth || reader->image.file->descriptor < 0))
        return pt_error_new(PT_ERROR_UNSUPPORTED, "a thin archive must be a file of its own");

    for (uint64_t offset = MAGIC_SIZE; offset < reader->image.size;) {
        archive_member member;
        PT_TRY(read_member_header(reader, offset, &member));
        bool is_outside = is_thin && !is_index(member.name);
        offset = pt_align_up(member.offset + (is_outside ? 0 : member.size), 2);
        if (pt_string_equal(member.name, pt_string_of("//")))
            PT_TRY(pt_reader_load(reader, member.offset, member.size, &long_names));
        pt_image image;
        PT_TRY(pt_reader_inner_image(reader, member.offset, is_outside ? 0 : member.size, &image));
        if (is_index(member.name))
            continue;

        PT_TRY(resolve_name(reader, long_names, &member));
        if (pt_contains(member.name, pt_string_of("__.SYMDEF")))
            continue;
        PT_TRY(is_outside ? load_thin_member(reader, member.name, &image)
                          : pt_reader_inner_image(reader, member.offset, member.size, &image));
        PT_TRY(pt_reader_add_inner(reader, image, member.name));
    }
    return NULL;
}
