/*
 * Turns the file names of each translation unit into files of the mapping, one per distinct path.
 */
#include "base/hash.h"
#include "base/inflate.h"
#include "base/path.h"
#include "coverage/llvm/records.h"

static pt_error *intern_file(pt_coverage_mapping *mapping, pt_string path, bool is_source,
                             uint32_t *index) {
    uint64_t hash = pt_hash(path.data, path.size) + !is_source;
    pt_map_search search = pt_map_find(&mapping->file_index, hash);
    while (pt_map_next(&search, index))
        if (pt_string_equal(mapping->files.items[*index].path, path))
            return NULL;
    if (path.size && memchr(path.data, '\0', path.size))
        return pt_mapping_error("a file name contains a NUL");
    *index = (uint32_t)mapping->files.count;
    path.data = pt_arena_string(&mapping->arena, path);
    PT_TRY_ALLOC(path.data && PT_PUSH(&mapping->files, (pt_mapped_file){path, hash, is_source}) &&
                 pt_map_add(&mapping->file_index, hash, *index));
    return NULL;
}

/* By the rules of the system that compiled it, and with that system's slashes. */
static pt_error *join(pt_output *joined, pt_string folder, pt_string path) {
    if (!pt_is_windows_path(folder)) {
        pt_put_clean_path(joined, folder, path);
        return pt_output_finish(joined);
    }
    PT_SCOPED(pt_output_free) pt_output whole = {0};
    pt_putf(&whole, "%.*s/%.*s", PT_STRING_ARGS(folder), PT_STRING_ARGS(path));
    PT_TRY(pt_output_finish(&whole));
    if (folder.data[0] == '\\' && folder.data[2] != '?') /* a server's name follows two */
        pt_put_char(joined, '/');
    pt_put_portable_path(joined, pt_output_text(&whole));
    bool has_backslashes = memchr(folder.data, '\\', folder.size);
    for (size_t i = 0; i < joined->size && has_backslashes; i++)
        if (joined->data[i] == '/')
            joined->data[i] = '\\';
    return pt_output_finish(joined);
}

static pt_error *intern_names(pt_coverage_mapping *mapping, pt_cursor names, uint32_t version,
                              pt_file_table *table) {
    enum { PATH_LIMIT = 32 << 10 };
    PT_SCOPED(pt_output_free) pt_output joined = {0};
    const char *replacement = mapping->options.compilation_dir;
    pt_string folder = {0};
    for (size_t i = 0; i < table->count; i++) {
        pt_string path = pt_string_of_bytes(pt_cursor_bytes(&names, pt_cursor_uleb128(&names)));
        PT_TRY(pt_cursor_check(&names, "the coverage mapping's file names"));
        if (path.size > PATH_LIMIT)
            return pt_error_new(PT_ERROR_LIMIT, "a source path is longer than the limit of 32 KiB");
        bool is_folder = version >= PT_MAPPING_WITH_FOLDER && i == 0;
        if (is_folder) {
            folder = replacement && *replacement ? pt_string_of(replacement) : path;
        } else if (version >= PT_MAPPING_WITH_FOLDER && !pt_is_absolute_path(path)) {
            joined.size = 0;
            PT_TRY(join(&joined, folder, path));
            path = pt_output_text(&joined);
        }
        PT_TRY(intern_file(mapping, path, !is_folder, &table->files[i]));
        table->path_hashes[i] = mapping->files.items[table->files[i]].path_hash;
    }
    return NULL;
}

pt_error *pt_intern_table(pt_coverage_mapping *mapping, const pt_encoded_table *encoded,
                          uint64_t reference, const pt_file_table **found) {
    uint32_t index;
    if (pt_map_get(&mapping->table_index, reference, &index)) {
        *found = mapping->tables.items[index];
        return NULL;
    }
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_cursor header = pt_cursor_on(encoded->bytes, false);
    uint64_t count = pt_cursor_uleb128(&header);
    uint64_t size = pt_cursor_uleb128(&header);
    uint64_t compressed_size = pt_cursor_uleb128(&header);
    pt_bytes names =
        pt_cursor_bytes(&header, compressed_size ? compressed_size : pt_cursor_left(&header));
    PT_TRY(pt_cursor_check(&header, "the coverage mapping's file names"));
    if (compressed_size)
        PT_TRY(pt_inflate(names, size, &scratch, &names));
    if (count > names.size)
        return pt_mapping_error("it has fewer file names than it says");

    pt_file_table *table = PT_ARENA_NEW(&mapping->arena, pt_file_table, 1);
    PT_TRY_ALLOC(table);
    table->count = (size_t)count;
    PT_TRY_ALLOC(table->files = PT_ARENA_NEW(&mapping->arena, uint32_t, table->count));
    PT_TRY_ALLOC(table->path_hashes = PT_ARENA_NEW(&mapping->arena, uint64_t, table->count));
    PT_TRY(intern_names(mapping, pt_cursor_on(names, false), encoded->version, table));
    PT_TRY_ALLOC(PT_PUSH(&mapping->tables, table) &&
                 pt_map_add(&mapping->table_index, reference, mapping->tables.count - 1));
    *found = table;
    return NULL;
}
