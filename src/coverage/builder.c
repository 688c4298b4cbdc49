#include "coverage/builder.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "coverage/line_table.h"
#include "coverage/source.h"

#include <assert.h>

pt_error *pt_parse_path_equivalences(const pt_words *words, pt_arena *arena,
                                     pt_path_equivalences *list) {
    for (size_t i = 0; i < words->count; i++) {
        const char *given = words->items[i];
        pt_string from, to;
        if (!pt_split(pt_string_of(given), ',', &from, &to) || !from.size || !to.size)
            return pt_error_new(PT_ERROR_USAGE, "-path-equivalence takes FROM,TO, not '%s'", given);
        pt_path_equivalence equivalence = {pt_arena_string(arena, from), to.data};
        PT_TRY_ALLOC(equivalence.from && PT_PUSH(list, equivalence));
    }
    return NULL;
}

pt_coverage_builder pt_builder_start(pt_coverage *coverage, const pt_coverage_options *options) {
    *coverage = (pt_coverage){.threads = options->threads};
    return (pt_coverage_builder){.coverage = coverage, .options = options};
}

void pt_builder_free(pt_coverage_builder *builder) {
    pt_map_free(&builder->file_index);
    pt_output_free(&builder->path);
}

/* A path with a slash at its end, so that "/src" is no prefix of "/src2". */
static void put_folder(pt_output *output, const char *folder) {
    size_t start = output->size;
    pt_put_portable_path(output, pt_string_of(folder));
    if (output->size > start && output->data[output->size - 1] != '/')
        pt_put_char(output, '/');
}

/* Appends where the file is now, and a NUL. The first equivalence that fits decides. */
static pt_error *put_local_path(pt_output *output, const pt_path_equivalences *equivalences,
                                pt_string compiled) {
    PT_SCOPED(pt_output_free) pt_output path = {0}, folder = {0};
    if (equivalences->count)
        pt_put_portable_path(&path, compiled);
    PT_TRY(pt_output_finish(&path));
    pt_string rest = compiled;
    for (size_t i = 0; i < equivalences->count; i++) {
        folder.size = 0;
        put_folder(&folder, equivalences->items[i].from);
        PT_TRY(pt_output_finish(&folder));
        if (pt_is_in_folder(pt_output_text(&path), pt_output_text(&folder))) {
            put_folder(output, equivalences->items[i].to);
            rest = (pt_string){path.data + folder.size, path.size - folder.size};
            break;
        }
    }
    pt_put_string(output, rest);
    pt_put_char(output, '\0');
    return pt_output_finish(output);
}

pt_error *pt_find_local_path(const pt_coverage_options *options, pt_string compiled,
                             pt_output *scratch, const char **path) {
    scratch->size = 0;
    PT_TRY(put_local_path(scratch, &options->equivalences, compiled));
    *path = scratch->data;
    return options->identify_file ? options->identify_file(options->context, *path, path) : NULL;
}

pt_error *pt_builder_add_file(pt_coverage_builder *builder, pt_string path, bool is_source,
                              pt_source_file **found) {
    pt_coverage *coverage = builder->coverage;
    const pt_coverage_options *options = builder->options;
    const char *local_path = NULL;
    PT_TRY(pt_find_local_path(is_source ? options : &(pt_coverage_options){0}, path, &builder->path,
                              &local_path));
    if (options->identify_file)
        path = pt_string_of(local_path);

    uint64_t hash = pt_hash(path.data, path.size) + !is_source;
    pt_map_search search = pt_map_find(&builder->file_index, hash);
    for (uint32_t i; pt_map_next(&search, &i);) {
        *found = coverage->all_files.items[i];
        if (pt_string_equal((pt_string){(*found)->path, (*found)->path_size}, path))
            return NULL;
    }
    pt_source_file *file = *found = PT_ARENA_NEW(&coverage->arena, pt_source_file, 1);
    PT_TRY_ALLOC(file && (file->path = pt_arena_string(&coverage->arena, path)));
    file->local_path = strcmp(local_path, file->path) == 0
                           ? file->path
                           : pt_arena_string(&coverage->arena, pt_string_of(local_path));
    PT_TRY_ALLOC(file->local_path);
    file->path_size = path.size;
    file->path_hash = hash;
    file->index = (uint32_t)coverage->all_files.count;
    file->is_source = is_source;
    file->kept = is_source && (!options->keep_file || options->keep_file(options->context, file));
    PT_TRY_ALLOC(PT_PUSH(&coverage->all_files, file) &&
                 pt_map_add(&builder->file_index, hash, file->index));
    return NULL;
}

void pt_describe_function(pt_coverage_function *function) {
    const pt_region *regions = function->regions;
    assert(function->parts[1].first_region > 0);
    function->count = regions[0].count;
    function->start = regions[0].start;
    const pt_region *body = regions;
    for (const pt_region *region = regions; region < regions + function->parts[1].first_region;
         region++) {
        function->end_line = PT_MAX(function->end_line, region->end.line);
        if (pt_position_key(region->end) > pt_position_key(body->end) &&
            region->kind == PT_REGION_CODE)
            body = region;
    }
    function->body_key = pt_hash_pair(pt_position_key(body->start), pt_position_key(body->end));
}

/* Until the builder finishes, a file only counts its functions and uses. */
pt_error *pt_builder_add_function(pt_coverage_builder *builder, pt_coverage_function *function) {
    for (uint32_t part = 0; part < function->part_count; part++) {
        function->parts[part].file->is_used = true;
        function->parts[part].file->use_count++;
    }
    pt_function_file(function)->function_count++;
    function->index = (uint32_t)builder->coverage->functions.count;
    if (!function->counter_owner)
        function->counter_owner = function;
    PT_TRY_ALLOC(PT_PUSH(&builder->coverage->functions, function));
    return NULL;
}

void pt_builder_add_files_of(const pt_coverage_function *function) {
    for (uint32_t part = 0; part < function->part_count; part++)
        function->parts[part].file->is_used = true;
}

pt_error *pt_builder_warn(pt_coverage_builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = pt_arena_vformat(&builder->coverage->arena, format, arguments);
    va_end(arguments);
    PT_TRY_ALLOC(text && PT_PUSH(&builder->coverage->warnings, text));
    return NULL;
}

void pt_coverage_free(pt_coverage *coverage) {
    for (size_t i = 0; i < coverage->all_files.count; i++) {
        pt_source_text *source = coverage->all_files.items[i]->cached_source;
        if (source)
            pt_source_free(source);
        free(source);
        if (coverage->all_files.items[i]->table)
            pt_line_table_free(coverage->all_files.items[i]->table);
    }
    PT_VECTOR_FREE(&coverage->files);
    PT_VECTOR_FREE(&coverage->functions);
    PT_VECTOR_FREE(&coverage->warnings);
    PT_VECTOR_FREE(&coverage->excluded_files);
    PT_VECTOR_FREE(&coverage->unbuilt_files);
    PT_VECTOR_FREE(&coverage->all_files);
    pt_arena_free(&coverage->arena);
    *coverage = (pt_coverage){0};
}
