/*
 * Reads binaries side by side and keeps one record of each distinct function. Test programs mostly
 * repeat the same libraries, so a binary's sections are dropped as soon as what is new in them has
 * been copied: memory follows the amount of code, not the number of binaries.
 */
#include "base/hash.h"
#include "base/prefetch.h"
#include "coverage/llvm/scan.h"
#include "os/parallel.h"

/* The adding of one image's functions, under the loader's lock. */
typedef struct {
    pt_loader *loader;
    pt_image_scan *scan;
    const char *image_name; /* outlives the image */
    uint64_t first_order;
    size_t new_size; /* of the mappings of new records */
} image_merge;

static uint64_t namesake_key(uint64_t name_md5, uint64_t hash, uint64_t shape_key) {
    return pt_hash_pair(pt_hash_pair(name_md5, hash), shape_key);
}

/* Adds the record to those that share their name with another. */
static bool add_namesake(pt_loader *loader, pt_record *record) {
    if (record->has_namesake)
        return true;
    record->has_namesake = true;
    return PT_PUSH(&loader->namesakes, record) &&
           pt_map_add(&loader->namesake_index,
                      namesake_key(record->name_md5, record->hash, record->shape_key),
                      loader->namesakes.count - 1);
}

static pt_error *find_or_add_record(image_merge *merge, pt_sighting *seen, pt_record **found) {
    pt_loader *loader = merge->loader;
    pt_encoded_function encoded = pt_encoded_of(merge->scan, seen);
    uint32_t index;
    pt_record *first = *found = pt_map_get(&loader->name_index, seen->name_md5, &index)
                                    ? loader->records.items[index]
                                    : NULL;
    if (first && first->shape_key == seen->shape_key && first->hash == encoded.hash)
        return NULL;
    if (first && pt_map_get(&loader->namesake_index,
                            namesake_key(seen->name_md5, encoded.hash, seen->shape_key), &index)) {
        *found = loader->namesakes.items[index];
        return NULL;
    }

    pt_record *record = *found = seen->new_record = pt_arena_alloc(&loader->arena, sizeof *record);
    PT_TRY_ALLOC(record);
    const pt_file_table *table = merge->scan->tables.items[seen->table];
    *record = (pt_record){.name_md5 = seen->name_md5,
                          .hash = encoded.hash,
                          .mapping = encoded.mapping,
                          .table = table,
                          .file = table->files[seen->first_file],
                          .files_key = seen->files_key,
                          .shape_key = seen->shape_key,
                          .order = UINT64_MAX,
                          .is_placeholder = seen->is_placeholder,
                          .touches_kept_file = seen->touches_kept_file};
    merge->new_size += encoded.mapping.size;
    /* Other threads go on after a failure here, so an index never points past its list. */
    PT_TRY_ALLOC(PT_PUSH(&loader->records, record));
    PT_TRY_ALLOC(first
                     ? add_namesake(loader, first) && add_namesake(loader, record)
                     : pt_map_add(&loader->name_index, seen->name_md5, loader->records.count - 1));
    return NULL;
}

static pt_error *add_claim(const image_merge *merge, const pt_sighting *seen, pt_record *record) {
    pt_loader *loader = merge->loader;
    const pt_profile *profile = merge->scan->input->profile;
    pt_claim *claim = record->claims;
    uint64_t key = pt_hash_pair((uintptr_t)profile, (uintptr_t)record);
    uint32_t index;
    if (claim && claim->profile != profile)
        claim = pt_map_get(&loader->claim_index, key, &index) ? loader->later_claims.items[index]
                                                              : NULL;
    if (claim) {
        claim->evidence = PT_MAX(claim->evidence, merge->scan->evidence);
        if (record->image_name == merge->image_name) /* the earliest, whichever thread is first */
            claim->image_name = merge->image_name;
        return NULL;
    }

    PT_TRY_ALLOC(claim = pt_arena_alloc(&loader->arena, sizeof *claim));
    *claim = (pt_claim){.profile = profile,
                        .counts = seen->counts,
                        .image_name = merge->image_name,
                        .record = record,
                        .evidence = merge->scan->evidence};
    if (!record->claims) {
        record->claims = claim;
        return NULL;
    }
    claim->next = record->claims->next;
    record->claims->next = claim;
    PT_TRY_ALLOC(PT_PUSH(&loader->later_claims, claim) &&
                 pt_map_add(&loader->claim_index, key, loader->later_claims.count - 1));
    return NULL;
}

/* Either takes over the image's sections, or copies the little that is new out of them. */
static pt_error *keep_new_mappings(const image_merge *merge) {
    pt_image_scan *scan = merge->scan;
    pt_arena *arena = &merge->loader->arena;
    if (merge->new_size > scan->arena.total / 4) {
        pt_arena_adopt(arena, &scan->arena);
        return NULL;
    }
    for (size_t i = 0; i < scan->sightings.count; i++) {
        pt_record *record = scan->sightings.items[i].new_record;
        if (record)
            PT_TRY_ALLOC(record->mapping.data =
                             pt_arena_copy(arena, record->mapping.data, record->mapping.size));
    }
    return NULL;
}

static pt_error *add_records(image_merge *merge) {
    pt_loader *loader = merge->loader;
    pt_image_scan *scan = merge->scan;
    PT_TRY_ALLOC(merge->image_name =
                     pt_arena_string(&loader->arena, pt_string_of(scan->image->name)));
    PT_TRY_ALLOC(pt_map_reserve(&loader->name_index, scan->sightings.count));
    for (size_t i = 0; i < scan->sightings.count; i++) {
        pt_sighting *seen = &scan->sightings.items[i];
        if (i + PT_LOOK_AHEAD < scan->sightings.count)
            pt_map_prefetch(&loader->name_index, seen[PT_LOOK_AHEAD].name_md5);
        pt_record *record;
        PT_TRY(find_or_add_record(merge, seen, &record));
        if (merge->first_order + i < record->order) {
            record->order = merge->first_order + i;
            record->image_name = merge->image_name;
        }
        record->fits |= !seen->is_mismatched;
        if (seen->counts || seen->is_mismatched)
            PT_TRY(add_claim(merge, seen, record));
    }
    return keep_new_mappings(merge);
}

static pt_error *collect_image(pt_loader *loader, size_t input_index, const pt_image *image) {
    pt_coverage_input *input = &loader->inputs[input_index];
    /* The threads are shared out among the inputs first. */
    size_t threads = pt_thread_count(loader->options->threads, SIZE_MAX) / loader->input_count;
    PT_SCOPED(pt_image_scan_free) pt_image_scan scan = {
        .loader = loader, .input = input, .image = image, .threads = (unsigned)PT_MAX(threads, 1)};
    PT_TRY(pt_scan_image(&scan));
    image_merge merge = {loader, &scan,
                         .first_order = ((uint64_t)input_index << 32) + input->function_count};
    input->has_mapping = true;
    input->function_count += scan.sightings.count;

    pthread_mutex_lock(&loader->lock);
    pt_error *error = add_records(&merge);
    pthread_mutex_unlock(&loader->lock);
    return error || loader->options->skip_names ? error : pt_collect_names(loader, image);
}

/* A universal binary needs an architecture, unless it has only one. */
static pt_error *check_architecture(const pt_object *object, const pt_coverage_input *input) {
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

static pt_error *collect_input(void *context, size_t item, unsigned worker) {
    (void)worker;
    pt_loader *loader = context;
    pt_coverage_input *input = &loader->inputs[item];
    PT_SCOPED(pt_object_close) pt_object object;
    PT_TRY(input->memory.data ? pt_object_open_memory(&object, input->memory, input->path)
                              : pt_object_open(&object, input->path));
    PT_TRY(pt_error_in_file(check_architecture(&object, input), input->path));
    if (object.unread_reason) {
        pthread_mutex_lock(&loader->lock);
        pt_error *error = pt_loader_warn(loader, "%s: %s", input->path, object.unread_reason);
        pthread_mutex_unlock(&loader->lock);
        PT_TRY(error);
    }

    bool host_is_wanted = true;
    for (size_t i = 0; i < object.images.count; i++) {
        const pt_image *image = &object.images.items[i];
        bool is_named = !input->architecture || pt_image_is_for(image, input->architecture);
        host_is_wanted = image->is_device ? host_is_wanted : is_named;
        const pt_section *tables = pt_image_find(image, PT_SECTION_COVERAGE_FILES);
        if (!(is_named || host_is_wanted) || !tables || !tables->has_contents)
            continue;
        PT_TRY(pt_error_in_file(collect_image(loader, item, image), image->name));
    }
    return NULL;
}

pt_error *pt_collect_records(pt_loader *loader) {
    return pt_parallel_for(loader->options->threads, loader->input_count, collect_input, loader);
}
