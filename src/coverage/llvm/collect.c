/*
 * Reads binaries side by side and keeps one record of each distinct function. Test programs mostly
 * repeat the same libraries, so a binary's sections are dropped as soon as what is new in them has
 * been copied: memory follows the amount of code, not the number of binaries.
 */
#include "base/hash.h"
#include "coverage/llvm/records.h"
#include "os/parallel.h"

#include <assert.h>

/* The adding of one image's functions, under the mapping's lock. */
typedef struct {
    pt_coverage_mapping *mapping;
    pt_image_scan *scan;
    PT_VECTOR(pt_record_run) runs;
    size_t new_size; /* of the new records' bytes */
} image_merge;

static void free_merge(image_merge *merge) { PT_VECTOR_FREE(&merge->runs); }

static uint64_t namesake_key(uint64_t name_md5, uint64_t hash, uint64_t shape_key) {
    return pt_hash_pair(pt_hash_pair(name_md5, hash), shape_key);
}

/* Adds a record to those that share their name with another. */
static bool add_namesake(pt_coverage_mapping *mapping, uint32_t index) {
    pt_function_record *record = &mapping->records.items[index];
    if (record->has_namesake)
        return true;
    record->has_namesake = true;
    return pt_map_add(&mapping->namesake_index,
                      namesake_key(record->name_md5, record->hash, record->shape_key), index);
}

static pt_error *find_or_add_record(image_merge *merge, const pt_image_function *function,
                                    uint32_t *index) {
    pt_coverage_mapping *mapping = merge->mapping;
    pt_encoded_function encoded = pt_encoded_of(merge->scan, function);
    uint32_t first = 0;
    bool is_name_known = pt_map_get(&mapping->name_index, function->name_md5, &first);
    if (is_name_known) {
        const pt_function_record *known = &mapping->records.items[ *index = first];
        if ((known->shape_key == function->shape_key && known->hash == encoded.hash) ||
            pt_map_get(&mapping->namesake_index,
                       namesake_key(function->name_md5, encoded.hash, function->shape_key), index))
            return NULL;
    }

    const pt_file_table *table = merge->scan->tables.items[function->table];
    *index = (uint32_t)mapping->records.count;
    merge->new_size += encoded.bytes.size;
    /* Other threads go on after a failure here, so an index never points past its list. */
    PT_TRY_ALLOC(PT_PUSH(&mapping->records,
                         (pt_function_record){.name_md5 = function->name_md5,
                                              .hash = encoded.hash,
                                              .encoded = encoded.bytes,
                                              .table = table,
                                              .files_key = function->files_key,
                                              .shape_key = function->shape_key,
                                              .file = table->files[function->first_file],
                                              .is_placeholder = function->is_placeholder}));
    PT_TRY_ALLOC(is_name_known ? add_namesake(mapping, first) && add_namesake(mapping, *index)
                               : pt_map_add(&mapping->name_index, function->name_md5, *index));
    return NULL;
}

/* Either takes over the image's sections, or copies the little that is new out of them. */
static pt_error *keep_new_bytes(const image_merge *merge, size_t first_new) {
    pt_coverage_mapping *mapping = merge->mapping;
    if (merge->new_size > merge->scan->arena.total / 4) {
        pt_arena_adopt(&mapping->arena, &merge->scan->arena);
        return NULL;
    }
    for (size_t i = first_new; i < mapping->records.count; i++) {
        pt_bytes *bytes = &mapping->records.items[i].encoded;
        PT_TRY_ALLOC(bytes->data = pt_arena_copy(&mapping->arena, bytes->data, bytes->size));
    }
    return NULL;
}

static pt_error *add_records(image_merge *merge) {
    pt_coverage_mapping *mapping = merge->mapping;
    const pt_image_function *functions = merge->scan->functions.items;
    size_t count = merge->scan->functions.count, first_new = mapping->records.count;
    PT_TRY_ALLOC(pt_map_reserve(&mapping->name_index, count) &&
                 PT_RESERVE(&mapping->records, count));
    for (size_t i = 0; i < count; i++) {
        if (i + PT_LOOK_AHEAD < count)
            pt_map_prefetch(&mapping->name_index, functions[i + PT_LOOK_AHEAD].name_md5);
        uint32_t index;
        PT_TRY(find_or_add_record(merge, &functions[i], &index));
        if (functions[i].hides_namesake)
            mapping->records.items[index].hides_namesake = true;
        pt_record_run *last = i ? &merge->runs.items[merge->runs.count - 1] : NULL;
        if (last && last->first + last->count == index)
            last->count++;
        else
            PT_TRY_ALLOC(PT_PUSH(&merge->runs, (pt_record_run){index, 1}));
    }
    return keep_new_bytes(merge, first_new);
}

static pt_error *add_image(image_merge *merge, pt_mapped_image **added) {
    PT_TRY(add_records(merge));
    const pt_image *image = merge->scan->image;
    pt_arena *arena = &merge->mapping->arena;
    pt_mapped_image kept = {
        .name = pt_arena_string(arena, pt_string_of(image->name)),
        .build_id = {pt_arena_copy(arena, image->build_id.data, image->build_id.size),
                     image->build_id.size},
        .always_states_id = image->format == PT_IMAGE_ELF && !image->is_device,
        .runs = pt_arena_copy(arena, merge->runs.items, merge->runs.count * sizeof(pt_record_run)),
        .run_count = merge->runs.count,
    };
    PT_TRY_ALLOC(kept.name && kept.build_id.data && kept.runs &&
                 (*added = pt_arena_copy(arena, &kept, sizeof kept)));
    return NULL;
}

typedef struct {
    pt_coverage_mapping *mapping;
    const pt_mapping_input *inputs;
    pt_mapped_binary *binaries; /* one for each input */
    unsigned threads_each;      /* the threads are shared out among the inputs first */
} collection;

static pt_error *collect_image(const collection *job, const pt_image *image,
                               pt_mapped_image **added) {
    pt_coverage_mapping *mapping = job->mapping;
    PT_SCOPED(pt_image_scan_free) pt_image_scan scan = {
        .mapping = mapping, .image = image, .threads = job->threads_each};
    PT_TRY(pt_scan_image(&scan));
    if (scan.functions.count)
        PT_TRY(pt_find_clashes(&scan));
    PT_SCOPED(free_merge) image_merge merge = {.mapping = mapping, .scan = &scan};
    pt_mutex_lock(&mapping->lock);
    pt_error *error = add_image(&merge, added);
    pt_mutex_unlock(&mapping->lock);
    return error || mapping->options.skip_names ? error : pt_collect_names(mapping, image);
}

/* A universal binary needs an architecture, unless it has only one. */
static pt_error *check_architecture(const pt_object *object, const pt_mapping_input *input) {
    PT_SCOPED(pt_output_free) pt_output present = {0};
    const char *previous = NULL;
    size_t count = 0;
    for (size_t i = 0; i < object->images.count; i++) {
        const pt_image *image = &object->images.items[i];
        const char *name = image->slice ? image->slice : image->architecture;
        if (input->architecture ? pt_image_is_for(image, input->architecture) : !image->slice)
            return NULL;
        if (!previous || strcmp(previous, name) != 0)
            pt_putf(&present, "%s%s", count++ ? ", " : "", name);
        previous = name;
    }
    PT_TRY(pt_output_finish(&present));
    if (count && input->architecture)
        return pt_error_new(PT_ERROR_NOT_FOUND, "has no code for %s, only for %.*s",
                            input->architecture, (int)present.size, present.data);
    return count < 2 ? NULL
                     : pt_error_new(PT_ERROR_USAGE,
                                    "is a universal binary; choose one of %.*s with -arch",
                                    (int)present.size, present.data);
}

static pt_error *collect_binary(void *context, size_t item, unsigned worker) {
    (void)worker;
    const collection *job = context;
    const pt_mapping_input *input = &job->inputs[item];
    PT_SCOPED(pt_object_close) pt_object object;
    PT_TRY(input->memory.data ? pt_object_open_memory(&object, input->memory, input->path)
                              : pt_object_open(&object, input->path));
    PT_TRY(pt_error_in_file(check_architecture(&object, input), input->path));
    job->binaries[item].unread_reason = object.unread_reason;

    pt_mapped_image **end = &job->binaries[item].images;
    bool host_is_wanted = true;
    for (size_t i = 0; i < object.images.count; i++) {
        const pt_image *image = &object.images.items[i];
        bool is_named = !input->architecture || pt_image_is_for(image, input->architecture);
        host_is_wanted = image->is_device ? host_is_wanted : is_named;
        const pt_section *tables = pt_image_find(image, PT_SECTION_COVERAGE_FILES);
        if (!(is_named || host_is_wanted) || !tables || !tables->has_contents)
            continue;
        PT_TRY(pt_error_in_file(collect_image(job, image, end), image->name));
        end = &(*end)->next;
    }
    return NULL;
}

pt_error *pt_mapping_add(pt_coverage_mapping *mapping, const pt_mapping_input *inputs,
                         size_t input_count) {
    assert(!mapping->decoded);
    if (input_count == 0)
        return NULL;
    size_t first = mapping->binaries.count;
    for (size_t i = 0; i < input_count; i++) {
        const char *path = pt_arena_string(&mapping->arena, pt_string_of(inputs[i].path));
        PT_TRY_ALLOC(path && PT_PUSH(&mapping->binaries, (pt_mapped_binary){.path = path}));
    }
    size_t threads_each = pt_thread_count(mapping->options.threads, SIZE_MAX) / input_count;
    collection job = {mapping, inputs, mapping->binaries.items + first,
                      (unsigned)PT_MAX(threads_each, 1)};
    return pt_parallel_for(mapping->options.threads, input_count, collect_binary, &job);
}
