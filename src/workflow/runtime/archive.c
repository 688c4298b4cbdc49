#include "workflow/runtime/archive.h"

#include "base/cursor.h"
#include "base/text.h"
#include "object/object.h"
#include "workflow/run/words.h"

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
    size_t names_size = 0, name_count = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < members[i].symbols.count; k++, name_count++)
            names_size += strlen(members[i].symbols.items[k]) + 1;
    size_t size = (is_bsd ? 8 + 8 * name_count : 4 + 4 * name_count) + names_size;
    put_header(output, is_bsd ? "__.SYMDEF" : "", size, is_bsd);

    put_number(output, is_bsd ? 8 * name_count : name_count, is_bsd);
    size_t member_at = strlen(MAGIC) + space_for(size, is_bsd);
    for (size_t i = 0, name_at = 0; i < count; i++) {
        for (size_t k = 0; k < members[i].symbols.count; k++) {
            if (is_bsd)
                put_number(output, name_at, is_bsd);
            put_number(output, member_at, is_bsd);
            name_at += strlen(members[i].symbols.items[k]) + 1;
        }
        member_at += space_for(members[i].object.size, is_bsd);
    }
    if (is_bsd)
        put_number(output, names_size + padding_of(size), is_bsd);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < members[i].symbols.count; k++)
            pt_put_bytes(output, members[i].symbols.items[k],
                         strlen(members[i].symbols.items[k]) + 1);
    pt_put_repeated(output, '\0', padding_of(size));
}

static pt_error *list_if_llvms(pt_archive_member *member, pt_string name, pt_arena *arena) {
    pt_string rest = name;
    if (!pt_consume_prefix(&rest, "__llvm_") && !pt_string_equal(name, pt_string_of("__buildid")))
        return NULL;
    return pt_add_word(&member->symbols, arena, "%.*s", PT_STRING_ARGS(name));
}

pt_error *pt_list_llvm_symbols_of_elf(pt_archive_member *member, pt_arena *arena) {
    enum { LOCAL = 0, UNDEFINED = 0 };
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(pt_object_open_memory(&object, member->object, "the runtime's object"));
    if (!object.images.count)
        return NULL;
    const pt_image *image = &object.images.items[0];
    pt_bytes symbols, names;
    PT_TRY(pt_image_load(image, PT_SECTION_SYMBOLS, arena, &symbols));
    PT_TRY(pt_image_load(image, PT_SECTION_SYMBOL_NAMES, arena, &names));
    /* A symbol's value and size stand in its middle for 32 bits, and at its end for 64. */
    bool is_64_bit = image->pointer_size == 8;
    pt_cursor table = pt_cursor_on(symbols, image->big_endian);
    while (pt_cursor_left(&table)) {
        uint32_t name_at = pt_cursor_u32(&table);
        pt_cursor_skip(&table, is_64_bit ? 0 : 8);
        unsigned binding = pt_cursor_u8(&table) >> 4U;
        pt_cursor_skip(&table, 1);
        uint16_t section = pt_cursor_u16(&table);
        pt_cursor_skip(&table, is_64_bit ? 16 : 0);
        if (binding != LOCAL && section != UNDEFINED)
            PT_TRY(list_if_llvms(member, pt_table_string(names, name_at), arena));
    }
    return pt_cursor_check(&table, "the runtime's symbols");
}

pt_error *pt_list_llvm_symbols_of_coff(pt_archive_member *member, pt_arena *arena) {
    enum { TABLE_OFFSET_AT = 8, SYMBOL_SIZE = 18, EXTERNAL = 2, WEAK_EXTERNAL = 105 };
    pt_cursor file = pt_cursor_on(member->object, false);
    pt_cursor_seek(&file, TABLE_OFFSET_AT);
    uint32_t table_at = pt_cursor_u32(&file), count = pt_cursor_u32(&file);
    pt_cursor_seek(&file, table_at);
    pt_cursor table = pt_cursor_on(pt_cursor_array(&file, count, SYMBOL_SIZE), false);
    pt_bytes names = pt_cursor_bytes(&file, pt_cursor_left(&file));
    while (pt_cursor_left(&table)) {
        bool has_long_name = pt_cursor_u32(&table) == 0;
        uint32_t name_at = pt_cursor_u32(&table);
        pt_cursor_skip(&table, 4);
        uint16_t section = pt_cursor_u16(&table);
        pt_cursor_skip(&table, 2);
        uint8_t kind = pt_cursor_u8(&table);
        pt_cursor_array(&table, pt_cursor_u8(&table), SYMBOL_SIZE);
        if (has_long_name && (kind == WEAK_EXTERNAL || (kind == EXTERNAL && section)))
            PT_TRY(list_if_llvms(member, pt_table_string(names, name_at), arena));
    }
    return pt_cursor_check(&file, "the runtime's object");
}

/* The runtime defines every such name that it has, so its table of strings is enough. */
pt_error *pt_list_llvm_symbols_of_macho(pt_archive_member *member, pt_arena *arena) {
    for (pt_string name, rest = pt_string_of_bytes(member->object); rest.size;) {
        pt_split(rest, '\0', &name, &rest);
        if (pt_consume_prefix(&name, "___llvm_profile_"))
            PT_TRY(
                pt_add_word(&member->symbols, arena, "___llvm_profile_%.*s", PT_STRING_ARGS(name)));
    }
    return NULL;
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
