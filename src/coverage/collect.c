/*
 * Reads binaries side by side and keeps one record of each distinct function. Test programs mostly
 * repeat the same libraries, so a binary's sections are dropped as soon as what is new in them has
 * been copied: memory follows the amount of code, not the number of binaries.
 */
#include "base/hash.h"
#include "base/parallel.h"
#include "coverage/loader.h"
#include "object/object.h"
#include "profile/raw_records.h"

/* A function as one image has it. */
typedef struct {
    pt_record record;
    const pt_function *counts;
    bool is_mismatched;
    uint32_t new_record; /* its place among the loader's, if it was not there; else PT_NONE */
} sighting;

typedef struct {
    pt_loader *loader;
    pt_coverage_input *input;
    const pt_image *image;
    const char *image_name; /* outlives the image */
    uint64_t next_order;
    pt_run_evidence evidence;
    PT_VECTOR(const pt_file_table *) tables;
    PT_VECTOR(sighting) sightings;
    pt_map table_index, name_index;
    pt_profile names; /* only its symbols */
    pt_arena arena;
} image_scan;

static void free_scan(image_scan *scan) {
    PT_VECTOR_FREE(&scan->tables);
    PT_VECTOR_FREE(&scan->sightings);
    pt_map_free(&scan->table_index);
    pt_map_free(&scan->name_index);
    pt_profile_free(&scan->names);
    pt_arena_free(&scan->arena);
}

static pt_error *with_lock(image_scan *scan, pt_error *(*step)(image_scan *scan)) {
    pthread_mutex_lock(&scan->loader->lock);
    pt_error *error = step(scan);
    pthread_mutex_unlock(&scan->loader->lock);
    return error;
}

static pt_error *read_tables(image_scan *scan) {
    pt_bytes section;
    PT_TRY(pt_image_load(scan->image, PT_SECTION_COVERAGE_FILES, &scan->arena, &section));
    for (pt_cursor cursor = pt_cursor_on(section, scan->image->big_endian);
         pt_cursor_left(&cursor);) {
        pt_encoded_table encoded;
        PT_TRY(pt_next_encoded_table(&cursor, &encoded));
        uint64_t reference = pt_md5(pt_string_of_bytes(encoded.bytes));
        uint32_t known;
        if (pt_map_get(&scan->table_index, reference, &known))
            continue;
        const pt_file_table *table;
        pthread_mutex_lock(&scan->loader->lock);
        pt_error *error = pt_intern_table(scan->loader, &encoded, reference, &table);
        pthread_mutex_unlock(&scan->loader->lock);
        PT_TRY(error);
        PT_TRY_ALLOC(PT_PUSH(&scan->tables, table) &&
                     pt_map_add(&scan->table_index, reference, scan->tables.count - 1));
    }
    return NULL;
}

/* A mapping starts with places in its own table, so they are hashed as the paths they stand for. */
static pt_error *identify(const image_scan *scan, sighting *seen) {
    pt_record *record = &seen->record;
    uint32_t table_index;
    if (!pt_map_get(&scan->table_index, record->encoded.table_reference, &table_index))
        return pt_mapping_error("the file names of a function are missing");
    const pt_file_table *table = record->table = scan->tables.items[table_index];

    pt_cursor cursor = pt_cursor_on(record->encoded.mapping, false);
    for (uint64_t left = pt_mapping_number(&cursor); left; left--) {
        uint64_t index = pt_mapping_number(&cursor);
        if (cursor.overrun || index >= table->count)
            return pt_mapping_error("a function refers to a file that is not listed");
        pt_source_file *file = table->files[index];
        record->file = record->file ? record->file : file;
        record->files_key = pt_hash_pair(file->path_hash, record->files_key + 1);
        record->touches_kept_file |= file->kept;
    }
    if (!record->file)
        return pt_mapping_error("a function is in no file");
    uint64_t regions_key = pt_hash(cursor.data + cursor.position, pt_cursor_left(&cursor));
    record->identity = pt_hash_pair(pt_hash_pair(record->encoded.name_md5, record->encoded.hash),
                                    pt_hash_pair(regions_key, record->files_key));
    return NULL;
}

/* An image has one function per name: the first, unless that is only a placeholder. */
static pt_error *read_functions(image_scan *scan) {
    pt_bytes section;
    PT_TRY(pt_image_load(scan->image, PT_SECTION_COVERAGE_FUNCTIONS, &scan->arena, &section));
    for (pt_cursor cursor = pt_cursor_on(section, scan->image->big_endian);
         pt_cursor_left(&cursor);) {
        pt_encoded_function encoded;
        PT_TRY(pt_next_encoded_function(&cursor, &encoded));
        bool is_placeholder = pt_is_placeholder(&encoded);
        uint32_t index;
        if (!pt_map_get(&scan->name_index, encoded.name_md5, &index)) {
            index = (uint32_t)scan->sightings.count;
            PT_TRY_ALLOC(PT_RESERVE(&scan->sightings, index + (size_t)1) &&
                         pt_map_add(&scan->name_index, encoded.name_md5, index));
            scan->sightings.count++;
        } else if (is_placeholder || !scan->sightings.items[index].record.is_placeholder) {
            continue;
        }
        scan->sightings.items[index] = (sighting){.record = {.encoded = encoded,
                                                             .order = scan->next_order + index,
                                                             .first_claim = PT_NONE,
                                                             .counter_set = PT_NONE,
                                                             .is_placeholder = is_placeholder}};
    }
    for (size_t i = 0; i < scan->sightings.count; i++)
        PT_TRY(identify(scan, &scan->sightings.items[i]));
    return NULL;
}

/* Only ELF programs always put their build id in the profile, so only theirs can be missed. */
static pt_run_evidence evidence_of(const pt_image *image, const pt_profile *profile) {
    if (!image->build_id.size || !profile->binary_ids.count)
        return PT_MAY_HAVE_RUN;
    for (size_t i = 0; i < profile->binary_ids.count; i++)
        if (pt_bytes_equal(profile->binary_ids.items[i], image->build_id))
            return PT_RAN;
    return image->format == PT_IMAGE_ELF && !image->is_device ? PT_NEVER_RAN : PT_MAY_HAVE_RUN;
}

static void match_profile(image_scan *scan) {
    const pt_profile *profile = scan->input->profile;
    scan->evidence = evidence_of(scan->image, profile);
    size_t matched = 0, mismatched = 0;
    sighting *last_match = NULL;
    for (size_t i = 0; i < scan->sightings.count; i++) {
        sighting *seen = &scan->sightings.items[i];
        const pt_encoded_function *encoded = &seen->record.encoded;
        seen->counts = pt_profile_match(profile, encoded->name_md5, encoded->hash);
        seen->is_mismatched = !seen->counts && pt_profile_first_named(profile, encoded->name_md5);
        matched += seen->counts != NULL;
        mismatched += seen->is_mismatched && !seen->record.is_placeholder;
        last_match = seen->counts ? seen : last_match;
    }
    /*
     * A binary whose id is not in the profile may be a rebuild, or share libraries with one that
     * ran, so its counts stand. But having a `main` is nothing in common.
     */
    if (scan->evidence == PT_NEVER_RAN && matched == 1 && !mismatched &&
        last_match->record.encoded.name_md5 == pt_md5(pt_string_of("main"))) {
        last_match->counts = NULL;
        matched = 0;
    }
    scan->input->matched_count += matched;
    scan->input->mismatched_count += mismatched;
}

static pt_error *add_claim(image_scan *scan, const sighting *seen, uint32_t record_index) {
    pt_loader *loader = scan->loader;
    pt_record *record = &loader->records.items[record_index];
    const pt_profile *profile = scan->input->profile;
    /* Only claims after a record's first are indexed; with one profile there are none. */
    uint64_t key = pt_hash_pair((uintptr_t)profile, record_index + UINT64_C(1));
    uint32_t index = record->first_claim;
    if (index != PT_NONE && (loader->claims.items[index].profile == profile ||
                             pt_map_get(&loader->claim_index, key, &index))) {
        pt_claim *claim = &loader->claims.items[index];
        claim->evidence = PT_MAX(claim->evidence, scan->evidence);
        if (record->image_name == scan->image_name) /* the earliest, whichever thread is first */
            claim->image_name = scan->image_name;
        return NULL;
    }
    index = (uint32_t)loader->claims.count;
    PT_TRY_ALLOC(PT_PUSH(&loader->claims, (pt_claim){.profile = profile,
                                                     .counts = seen->counts,
                                                     .image_name = scan->image_name,
                                                     .record = record_index,
                                                     .next = PT_NONE,
                                                     .evidence = scan->evidence}));
    if (record->first_claim == PT_NONE) {
        record->first_claim = index;
        return NULL;
    }
    pt_claim *first = &loader->claims.items[record->first_claim];
    loader->claims.items[index].next = first->next;
    first->next = index;
    PT_TRY_ALLOC(pt_map_add(&loader->claim_index, key, index));
    return NULL;
}

/* Either takes over the image's sections, or copies the little that is new out of them. */
static pt_error *keep_new_mappings(image_scan *scan, size_t new_size) {
    pt_loader *loader = scan->loader;
    if (new_size > scan->arena.total / 4) {
        pt_arena_adopt(&loader->arena, &scan->arena);
        return NULL;
    }
    for (size_t i = 0; i < scan->sightings.count; i++) {
        if (scan->sightings.items[i].new_record == PT_NONE)
            continue;
        pt_bytes *mapping =
            &loader->records.items[scan->sightings.items[i].new_record].encoded.mapping;
        PT_TRY_ALLOC(mapping->data = pt_arena_copy(&loader->arena, mapping->data, mapping->size));
    }
    return NULL;
}

static pt_error *add_records(image_scan *scan) {
    pt_loader *loader = scan->loader;
    PT_TRY_ALLOC(scan->image_name =
                     pt_arena_string(&loader->arena, pt_string_of(scan->image->name)));
    size_t least = PT_MAX(loader->records.count, scan->sightings.count);
    PT_TRY_ALLOC(PT_RESERVE(&loader->records, least) &&
                 pt_map_reserve(&loader->record_index, least));
    size_t new_size = 0;
    for (size_t i = 0; i < scan->sightings.count; i++) {
        sighting *seen = &scan->sightings.items[i];
        uint32_t index;
        seen->new_record = PT_NONE;
        if (!pt_map_get(&loader->record_index, seen->record.identity, &index)) {
            index = seen->new_record = (uint32_t)loader->records.count;
            PT_TRY_ALLOC(PT_PUSH(&loader->records, seen->record) &&
                         pt_map_add(&loader->record_index, seen->record.identity, index));
            new_size += seen->record.encoded.mapping.size;
        }
        pt_record *record = &loader->records.items[index];
        if (seen->record.order <= record->order) {
            record->order = seen->record.order;
            record->image_name = scan->image_name;
        }
        record->fits |= !seen->is_mismatched;
        if (seen->counts || seen->is_mismatched)
            PT_TRY(add_claim(scan, seen, index));
    }
    return keep_new_mappings(scan, new_size);
}

/* Functions that the profile knows get their names from there; the rest need the image's. */
static bool needs_name(const sighting *seen) {
    return seen->new_record != PT_NONE && !seen->counts && !seen->is_mismatched;
}

static pt_error *store_names(image_scan *scan) {
    for (size_t i = 0; i < scan->sightings.count; i++) {
        const sighting *seen = &scan->sightings.items[i];
        if (needs_name(seen))
            scan->loader->records.items[seen->new_record].name =
                pt_profile_name(&scan->names, seen->record.encoded.name_md5);
    }
    pt_arena_adopt(&scan->loader->arena, &scan->names.arena);
    return NULL;
}

static pt_error *read_names(image_scan *scan) {
    for (size_t i = 0; i < scan->sightings.count; i++)
        if (needs_name(&scan->sightings.items[i]))
            PT_TRY_ALLOC(pt_profile_add_symbol(&scan->names, scan->sightings.items[i].record.encoded.name_md5, (pt_string){0}));
    if (scan->names.symbols.count == 0)
        return NULL;
    static const pt_section_kind kinds[] = {PT_SECTION_NAMES, PT_SECTION_CORRELATION_NAMES};
    unsigned threads = scan->loader->input_count > 1 ? 1 : scan->loader->options->threads;
    for (size_t i = 0; i < PT_COUNT_OF(kinds); i++) {
        pt_bytes section;
        PT_TRY(pt_image_load(scan->image, kinds[i], &scan->arena, &section));
        PT_TRY(pt_decode_names(section, PT_NAMES_OF_SYMBOLS, threads, &scan->names));
    }
    return with_lock(scan, store_names);
}

static pt_error *collect_image(image_scan *scan) {
    PT_TRY(read_tables(scan));
    if (scan->loader->only_files)
        return NULL;
    PT_TRY(read_functions(scan));
    scan->input->has_mapping = true;
    scan->input->function_count += scan->sightings.count;
    if (scan->input->profile)
        match_profile(scan);
    PT_TRY(with_lock(scan, add_records));
    return scan->loader->options->skip_names ? NULL : read_names(scan);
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
        PT_SCOPED(free_scan) image_scan scan = {.loader = loader,
                                                .input = input,
                                                .image = image,
                                                .next_order =
                                                    ((uint64_t)item << 32) + input->function_count};
        PT_TRY(pt_error_in_file(collect_image(&scan), image->name));
    }
    return NULL;
}

pt_error *pt_collect_records(pt_loader *loader) {
    return pt_parallel_for(loader->options->threads, loader->input_count, collect_input, loader);
}
