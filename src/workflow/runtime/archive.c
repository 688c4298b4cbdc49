#include "workflow/runtime/archive.h"

#define MAGIC "!<arch>\n"

/*
 * Apple's linker wants each object at a multiple of 8. The BSD kind gets there by putting a
 * member's name after its header, in a field of this size.
 */
enum { HEADER_SIZE = 60, BSD_NAME_SIZE = 20, ALIGNMENT = 8 };

static size_t padding_of(size_t size) { return (0 - size) % ALIGNMENT; }

static size_t space_for(size_t size, bool is_bsd) {
    return size + padding_of(size) + (is_bsd ? HEADER_SIZE + BSD_NAME_SIZE : HEADER_SIZE);
}

static void put_header(pt_output *output, const char *name, size_t size, bool is_bsd) {
    if (is_bsd)
        pt_putf(output, "#1/%-13d", BSD_NAME_SIZE);
    else
        pt_putf(output, "%s%-*s", name, 16 - (int)strlen(name), "/");
    pt_putf(output, "%-12d%-6d%-6d%-8d%-10zu`\n", 0, 0, 0, 644,
            space_for(size, is_bsd) - HEADER_SIZE);
    if (is_bsd) {
        pt_put(output, name);
        pt_put_repeated(output, '\0', BSD_NAME_SIZE - strlen(name));
    }
}

static void put_number(pt_output *output, size_t number, bool is_bsd) {
    for (int i = 0; i < 4; i++)
        pt_put_char(output, (char)(number >> 8 * (is_bsd ? i : 3 - i)));
}

static void put_index(pt_output *output, const pt_archive_member *members, size_t count,
                      bool is_bsd) {
    size_t names_size = 0;
    for (size_t i = 0; i < count; i++)
        names_size += strlen(members[i].symbol) + 1;
    size_t size = (is_bsd ? 8 + 8 * count : 4 + 4 * count) + names_size;
    put_header(output, is_bsd ? "__.SYMDEF" : "", size, is_bsd);

    put_number(output, is_bsd ? 8 * count : count, is_bsd);
    size_t member_at = strlen(MAGIC) + space_for(size, is_bsd);
    for (size_t i = 0, name_at = 0; i < count; i++) {
        if (is_bsd)
            put_number(output, name_at, is_bsd);
        put_number(output, member_at, is_bsd);
        name_at += strlen(members[i].symbol) + 1;
        member_at += space_for(members[i].object.size, is_bsd);
    }
    if (is_bsd)
        put_number(output, names_size + padding_of(size), is_bsd);
    for (size_t i = 0; i < count; i++)
        pt_put_bytes(output, members[i].symbol, strlen(members[i].symbol) + 1);
    pt_put_repeated(output, '\0', padding_of(size));
}

void pt_put_archive(pt_output *output, const pt_archive_member *members, size_t count,
                    bool is_bsd) {
    pt_put(output, MAGIC);
    put_index(output, members, count, is_bsd);
    for (size_t i = 0; i < count; i++) {
        pt_bytes object = members[i].object;
        put_header(output, members[i].name, object.size, is_bsd);
        pt_put_bytes(output, object.data, object.size);
        pt_put_repeated(output, '\0', padding_of(object.size));
    }
}
