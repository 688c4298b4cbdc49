/* Turns the file names of each translation unit into source files, one per distinct path. */
#include "base/escape.h"
#include "base/hash.h"
#include "base/inflate.h"
#include "base/path.h"
#include "base/text.h"
#include "coverage/llvm/loader.h"

/* A path with a slash at its end, so that "/src" is no prefix of "/src2". */
static void put_folder(pt_output *output, const char *folder) {
    size_t start = output->size;
    pt_put_portable_path(output, pt_string_of(folder));
    if (output->size > start && output->data[output->size - 1] != '/')
        pt_put_char(output, '/');
}

static pt_string text_of(const pt_output *output) {
    return (pt_string){output->data, output->size};
}

/* The first equivalence that fits decides. */
static pt_error *set_local_path(pt_loader *loader, pt_source_file *file) {
    file->local_path = file->path;
    if (loader->options->equivalence_count == 0)
        return NULL;
    PT_SCOPED(pt_output_free) pt_output path = {0}, folder = {0};
    pt_put_portable_path(&path, (pt_string){file->path, file->path_size});
    PT_TRY(pt_output_finish(&path));
    for (size_t i = 0; i < loader->options->equivalence_count && path.size; i++) {
        const pt_path_equivalence *equivalence = &loader->options->equivalences[i];
        folder.size = 0;
        put_folder(&folder, equivalence->from);
        size_t matched = folder.size;
        if (matched > path.size ||
            !pt_string_equal(text_of(&folder), (pt_string){path.data, matched}))
            continue;
        folder.size = 0;
        put_folder(&folder, equivalence->to);
        pt_put_bytes(&folder, path.data + matched, path.size - matched);
        PT_TRY(pt_output_finish(&folder));
        PT_TRY_ALLOC(file->local_path =
                         pt_arena_string(&loader->coverage->arena, text_of(&folder)));
        break;
    }
    return NULL;
}

static pt_error *set_quoted_path(pt_loader *loader, pt_source_file *file) {
    PT_SCOPED(pt_output_free) pt_output quoted = {0};
    pt_put_json_string(&quoted, (pt_string){file->path, file->path_size});
    PT_TRY(pt_output_finish(&quoted));
    file->quoted_path.size = quoted.size;
    PT_TRY_ALLOC(file->quoted_path.data =
                     pt_arena_string(&loader->coverage->arena, text_of(&quoted)));
    return NULL;
}

/* The compilation folder has a place in the table, but is no source and is never kept. */
static pt_error *intern_file(pt_loader *loader, pt_string path, bool is_folder,
                             pt_source_file **found) {
    pt_coverage *coverage = loader->coverage;
    uint64_t hash = pt_hash(path.data, path.size) + is_folder;
    pt_map_search search = pt_map_find(&loader->file_index, hash);
    for (uint32_t i; pt_map_next(&search, &i);) {
        *found = coverage->all_files.items[i];
        if (pt_string_equal((pt_string){(*found)->path, (*found)->path_size}, path))
            return NULL;
    }
    if (path.size && memchr(path.data, '\0', path.size))
        return pt_mapping_error("a file name contains a NUL");

    pt_source_file *file = *found = PT_ARENA_NEW(&coverage->arena, pt_source_file, 1);
    PT_TRY_ALLOC(file && (file->path = pt_arena_string(&coverage->arena, path)));
    file->path_size = path.size;
    file->path_hash = hash;
    PT_TRY(set_quoted_path(loader, file));
    PT_TRY(set_local_path(loader, file));
    const pt_coverage_options *options = loader->options;
    file->kept = !is_folder && (!options->keep_file || options->keep_file(options->context, file));
    PT_TRY_ALLOC(PT_PUSH(&coverage->all_files, file) &&
                 pt_map_add(&loader->file_index, hash, coverage->all_files.count - 1));
    return NULL;
}

static pt_error *intern_names(pt_loader *loader, pt_cursor names, uint32_t version,
                              pt_file_table *table) {
    enum { PATH_LIMIT = 32 << 10 };
    PT_SCOPED(pt_output_free) pt_output joined = {0};
    const char *replacement = loader->options->compilation_dir;
    pt_string folder = {0};
    for (size_t i = 0; i < table->count; i++) {
        pt_string path = pt_string_of_bytes(pt_cursor_bytes(&names, pt_cursor_uleb128(&names)));
        PT_TRY(pt_cursor_check(&names, "the coverage mapping's file names"));
        if (path.size > PATH_LIMIT)
            return pt_error_new(PT_ERROR_LIMIT, "a source path is longer than the limit of 32 KiB");
        bool is_folder = version >= PT_MAPPING_WITH_FOLDER && i == 0;
        if (is_folder) {
            folder = replacement && *replacement ? pt_string_of(replacement) : path;
        } else if (version >= PT_MAPPING_WITH_FOLDER && !(path.size && path.data[0] == '/')) {
            joined.size = 0;
            pt_put_clean_path(&joined, folder, path);
            PT_TRY(pt_output_finish(&joined));
            path = text_of(&joined);
        }
        PT_TRY(intern_file(loader, path, is_folder, &table->files[i]));
    }
    return NULL;
}

pt_error *pt_intern_table(pt_loader *loader, const pt_encoded_table *encoded, uint64_t reference,
                          const pt_file_table **found) {
    uint32_t index;
    if (pt_map_get(&loader->table_index, reference, &index)) {
        *found = loader->tables.items[index];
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

    pt_file_table *table = PT_ARENA_NEW(&loader->arena, pt_file_table, 1);
    PT_TRY_ALLOC(table);
    table->count = (size_t)count;
    PT_TRY_ALLOC(table->files = PT_ARENA_NEW(&loader->arena, pt_source_file *, table->count));
    PT_TRY(intern_names(loader, pt_cursor_on(names, false), encoded->version, table));
    PT_TRY_ALLOC(PT_PUSH(&loader->tables, table) &&
                 pt_map_add(&loader->table_index, reference, loader->tables.count - 1));
    *found = table;
    return NULL;
}
