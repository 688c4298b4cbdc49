/* Inflating and hashing names is most of the cost of a first look at a binary, so it is spread. */
#include "profile/raw_records.h"

#include "base/cursor.h"
#include "base/hash.h"
#include "base/inflate.h"
#include "base/parallel.h"
#include "base/text.h"

/* Starting a thread costs about as much as decoding this many bytes of names. */
enum { BYTES_PER_THREAD = 64 << 10 };

/* Real names take ten bytes or more each, even compressed. */
enum { NAMES_PER_STORED_BYTE_LIMIT = 4 };

/* The names of one translation unit. */
typedef struct {
    pt_bytes stored;
    uint64_t size;
    bool compressed;
    pt_symbol *symbols;
    size_t symbol_count;
} name_group;

typedef struct {
    PT_VECTOR(name_group) groups;
    uint64_t total_size;
    pt_arena *text_arenas; /* one of each per worker */
    pt_arena *symbol_arenas;
} name_section;

static pt_error *list_groups(pt_bytes bytes, name_section *section) {
    pt_cursor cursor = pt_cursor_on(bytes, false);
    while (pt_cursor_left(&cursor)) {
        name_group group = {.size = pt_cursor_uleb128(&cursor)};
        if (group.size == 0 && !cursor.overrun)
            continue; /* padding */
        uint64_t compressed_size = pt_cursor_uleb128(&cursor);
        group.compressed = compressed_size != 0;
        group.stored = pt_cursor_bytes(&cursor, group.compressed ? compressed_size : group.size);
        if (cursor.overrun)
            return pt_error_new(PT_ERROR_MALFORMED, "malformed function names");
        section->total_size = pt_saturating_add(section->total_size, group.size);
        if (section->total_size > PT_INFLATE_LIMIT)
            return pt_error_new(PT_ERROR_LIMIT, "function names expand past the limit of 1 GiB");
        PT_TRY_ALLOC(PT_PUSH(&section->groups, group));
    }
    return NULL;
}

static pt_error *split_names(pt_string text, name_group *group, pt_arena *arena) {
    pt_string name;
    size_t count = 0;
    for (pt_string rest = text; rest.size; count++) {
        pt_split(rest, PT_NAME_SEPARATOR, &name, &rest);
        if (name.size == 0)
            return pt_error_new(PT_ERROR_MALFORMED, "a function name is empty");
        /* Without this, a gigabyte of one-letter names would need 16 more for their symbols. */
        if (count / NAMES_PER_STORED_BYTE_LIMIT > group->stored.size)
            return pt_error_new(PT_ERROR_LIMIT,
                                "function names are past the limit of %d per stored byte",
                                NAMES_PER_STORED_BYTE_LIMIT);
    }
    PT_TRY_ALLOC(group->symbols = pt_arena_alloc(arena, count * sizeof(pt_symbol)));
    for (pt_string rest = text; rest.size;) {
        pt_split(rest, PT_NAME_SEPARATOR, &name, &rest);
        group->symbols[group->symbol_count++] = (pt_symbol){.md5 = pt_md5(name), .name = name};
    }
    return NULL;
}

static pt_error *decode_group(void *context, size_t index, unsigned worker) {
    name_section *section = context;
    name_group *group = &section->groups.items[index];
    pt_arena *text_arena = &section->text_arenas[worker];
    pt_bytes text = group->stored;
    if (group->compressed)
        PT_TRY(pt_inflate(group->stored, group->size, text_arena, &text));
    else
        PT_TRY_ALLOC(text.data = pt_arena_copy(text_arena, text.data, text.size));
    return split_names(pt_string_of_bytes(text), group, &section->symbol_arenas[worker]);
}

static pt_error *add_symbols(const name_section *section, bool are_vtables, pt_profile *profile) {
    for (size_t i = 0; i < section->groups.count; i++) {
        const name_group *group = &section->groups.items[i];
        for (size_t j = 0; j < group->symbol_count; j++) {
            pt_symbol *symbol =
                pt_profile_add_symbol(profile, group->symbols[j].md5, group->symbols[j].name);
            PT_TRY_ALLOC(symbol);
            symbol->is_vtable |= are_vtables;
        }
    }
    return NULL;
}

static pt_error *decode_groups(name_section *section, bool are_vtables, unsigned threads,
                               pt_profile *profile) {
    threads = pt_thread_count(threads, (size_t)section->total_size / BYTES_PER_THREAD);
    PT_SCOPED(pt_free_pointer) pt_arena *arenas = calloc(2 * (size_t)threads, sizeof *arenas);
    PT_TRY_ALLOC(arenas);
    section->text_arenas = arenas;
    section->symbol_arenas = arenas + threads;

    pt_error *error = pt_parallel_for(threads, section->groups.count, decode_group, section);
    if (!error)
        error = add_symbols(section, are_vtables, profile);
    for (unsigned i = 0; i < threads; i++) {
        pt_arena_adopt(&profile->arena, &section->text_arenas[i]);
        pt_arena_free(&section->symbol_arenas[i]);
    }
    return error;
}

pt_error *pt_decode_names(pt_bytes bytes, bool are_vtables, unsigned threads, pt_profile *profile) {
    name_section section = {0};
    pt_error *error = list_groups(bytes, &section);
    if (!error && section.groups.count)
        error = decode_groups(&section, are_vtables, threads, profile);
    PT_VECTOR_FREE(&section.groups);
    return error;
}
