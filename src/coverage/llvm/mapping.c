#include "coverage/llvm/mapping.h"

#include "base/text.h"
#include "coverage/llvm/decode.h"
#include "coverage/llvm/records.h"
#include "coverage/llvm/single.h"

pt_coverage_mapping *pt_mapping_new(const pt_mapping_options *options) {
    pt_coverage_mapping *mapping = malloc(sizeof *mapping);
    if (mapping)
        *mapping = (pt_coverage_mapping){.options = *options, .lock = PT_MUTEX_INITIALIZER};
    return mapping;
}

void pt_mapping_free(pt_coverage_mapping **mapping) {
    pt_coverage_mapping *self = *mapping;
    if (!self)
        return;
    PT_VECTOR_FREE(&self->binaries);
    PT_VECTOR_FREE(&self->records);
    PT_VECTOR_FREE(&self->files);
    PT_VECTOR_FREE(&self->tables);
    pt_map_free(&self->name_index);
    pt_map_free(&self->namesake_index);
    pt_map_free(&self->table_index);
    pt_map_free(&self->file_index);
    pt_map_free(&self->name_block_index);
    pt_output_free(&self->name_blocks);
    pt_arena_free(&self->arena);
    free(self);
    *mapping = NULL;
}

pt_error *pt_mapping_require_data(const pt_coverage_mapping *mapping) {
    for (size_t i = 0; i < mapping->binaries.count; i++)
        if (mapping->binaries.items[i].images)
            return NULL;
    const char *path = mapping->binaries.items[0].path;
    const char *advice = pt_ends_with(pt_string_of(path), ".wasm")
                             ? "with clang 16 or older, link with --no-gc-sections"
                             : "do not strip it";
    return pt_error_in_file(
        pt_error_new(PT_ERROR_NOT_FOUND,
                     "no coverage data found: build it with -fprofile-instr-generate "
                     "-fcoverage-mapping or -Cinstrument-coverage, and %s",
                     advice),
        path);
}

static pt_error *name_every_record(pt_coverage_mapping *mapping) {
    size_t count = mapping->records.count;
    PT_SCOPED(pt_profile_free) pt_profile names = {0}; /* only for its symbols */
    PT_TRY_ALLOC(pt_profile_reserve(&names, 0, count));
    for (size_t i = 0; i < count; i++)
        PT_TRY_ALLOC(
            pt_profile_add_symbol(&names, mapping->records.items[i].name_md5, (pt_string){0}));
    PT_TRY(pt_look_up_names(mapping, &names));
    PT_TRY_ALLOC(mapping->names = PT_ARENA_NEW(&mapping->arena, pt_string, count));
    for (size_t i = 0; i < count; i++)
        mapping->names[i] = pt_profile_name(&names, mapping->records.items[i].name_md5);
    pt_arena_adopt(&mapping->arena, &names.arena);
    return NULL;
}

static pt_error *decode_image(pt_coverage_mapping *mapping, const pt_mapped_image *image,
                              pt_decoder *decoder, pt_function_mapping *decoded) {
    for (const pt_record_run *run = image->runs; run < image->runs + image->run_count; run++) {
        for (uint32_t i = run->first; i < run->first + run->count; i++) {
            const pt_function_record *record = &mapping->records.items[i];
            if (decoded[i].parts)
                continue;
            PT_TRY(pt_decode_function(decoder, record->encoded, record->table, true, &decoded[i]));
            PT_TRY(pt_keep_function_mapping(&decoded[i], &mapping->arena));
        }
    }
    return NULL;
}

pt_error *pt_mapping_decode(pt_coverage_mapping *mapping) {
    pt_function_mapping *decoded =
        PT_ARENA_NEW(&mapping->arena, pt_function_mapping, mapping->records.count);
    PT_TRY_ALLOC(decoded);
    PT_SCOPED(pt_decoder_free) pt_decoder decoder = {0};
    for (size_t i = 0; i < mapping->binaries.count; i++)
        for (const pt_mapped_image *image = mapping->binaries.items[i].images; image;
             image = image->next)
            PT_TRY(pt_error_in_file(decode_image(mapping, image, &decoder, decoded), image->name));
    mapping->decoded = decoded;
    return mapping->options.skip_names ? NULL : name_every_record(mapping);
}

pt_error *pt_mapping_list_files(const pt_coverage_mapping *mapping,
                                const pt_coverage_options *options) {
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    PT_SCOPED(pt_builder_free) pt_coverage_builder builder = pt_builder_start(&coverage, options);
    for (size_t i = 0; i < mapping->files.count; i++) {
        const pt_mapped_file *file = &mapping->files.items[i];
        PT_TRY(
            pt_builder_add_file(&builder, file->path, file->is_source, &(pt_source_file *){NULL}));
    }
    return NULL;
}

pt_error *pt_list_mapped_functions(const char *path, pt_function_key **keys, size_t *count) {
    PT_SCOPED(pt_object_close) pt_object object;
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_function_key) list = {0};
    PT_TRY(pt_object_open(&object, path));
    for (size_t i = 0; i < object.images.count; i++) {
        const pt_image *image = &object.images.items[i];
        PT_SCOPED(pt_arena_free) pt_arena arena = {0};
        pt_bytes section;
        PT_TRY(pt_image_load(image, PT_SECTION_COVERAGE_FUNCTIONS, &arena, &section));
        for (pt_cursor cursor = pt_cursor_on(section, image->big_endian);
             pt_cursor_left(&cursor);) {
            pt_encoded_function function;
            PT_TRY(pt_error_in_file(pt_next_encoded_function(&cursor, &function), image->name));
            if (!pt_is_placeholder(&function))
                PT_TRY_ALLOC(PT_PUSH(&list, (pt_function_key){function.name_md5, function.hash}));
        }
    }
    *keys = list.items;
    *count = list.count;
    list.items = NULL;
    return NULL;
}

size_t pt_mapped_function_count(const pt_coverage_mapping *mapping) {
    return mapping->records.count;
}

pt_error *pt_add_mapped_files(const pt_coverage_mapping *mapping, pt_coverage_builder *builder,
                              pt_arena *arena, pt_source_file ***files) {
    PT_TRY_ALLOC(*files = PT_ARENA_NEW(arena, pt_source_file *, mapping->files.count));
    for (size_t i = 0; i < mapping->files.count; i++) {
        const pt_mapped_file *file = &mapping->files.items[i];
        PT_TRY(pt_builder_add_file(builder, file->path, file->is_source, &(*files)[i]));
    }
    return NULL;
}

static bool states_id(const pt_profile *profile, const pt_mapped_image *image) {
    for (size_t i = 0; i < profile->binary_ids.count; i++)
        if (pt_bytes_equal(profile->binary_ids.items[i], image->build_id))
            return true;
    return false;
}

/* `*fit` is the number of compiled functions that the profile has, less those that it lacks. */
static pt_error *link_image(const pt_coverage_mapping *mapping, const pt_mapped_image *image,
                            const pt_profile *profile, pt_function_links *links, int64_t *fit) {
    for (const pt_record_run *run = image->runs; run < image->runs + image->run_count; run++) {
        for (uint32_t i = run->first; i < run->first + run->count; i++) {
            const pt_function_record *record = &mapping->records.items[i];
            const pt_function *counts = pt_profile_match(profile, record->name_md5, record->hash);
            *fit += counts ? 1 : record->is_placeholder ? 0 : -1;
            PT_TRY_ALLOC(PT_PUSH(links, (pt_function_link){i, counts}));
        }
    }
    return NULL;
}

pt_error *pt_link_functions(const pt_coverage_mapping *mapping, const pt_profile *profile,
                            pt_function_links *links) {
    int64_t best = profile->binary_ids.count ? INT64_MIN : 1;
    size_t start = links->count;
    for (size_t i = 0; i < mapping->binaries.count; i++) {
        for (const pt_mapped_image *image = mapping->binaries.items[i].images; image;
             image = image->next) {
            if (profile->binary_ids.count && !states_id(profile, image))
                continue;
            size_t first = links->count;
            int64_t fit = 0;
            PT_TRY(link_image(mapping, image, profile, links, &fit));
            if (fit < best) {
                links->count = first;
            } else if (fit > best && first > start) {
                memmove(links->items + start, links->items + first,
                        (links->count - first) * sizeof *links->items);
                links->count -= first - start;
            }
            best = PT_MAX(best, fit);
        }
    }
    return NULL;
}

pt_error *pt_evaluate_single(const pt_coverage_mapping *mapping, uint32_t number,
                             const pt_function_counts *counts, pt_evaluator *evaluator,
                             pt_coverage_function *function) {
    pt_function_mapping decoded = mapping->decoded[number];
    decoded.decision_count = 0;
    *function =
        (pt_coverage_function){.name = mapping->names[number],
                               .is_placeholder = mapping->records.items[number].is_placeholder};
    return pt_evaluate_function(evaluator, &decoded, counts, function);
}
