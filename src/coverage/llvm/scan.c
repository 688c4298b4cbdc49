#include "coverage/llvm/scan.h"

#include "base/hash.h"
#include "base/prefetch.h"
#include "os/parallel.h"

enum { SIGHTINGS_PER_TASK = 128, TASKS_PER_THREAD = 16 };

void pt_image_scan_free(pt_image_scan *scan) {
    PT_VECTOR_FREE(&scan->tables);
    PT_VECTOR_FREE(&scan->sightings);
    pt_map_free(&scan->table_index);
    pt_arena_free(&scan->arena);
}

static pt_error *read_tables(pt_image_scan *scan) {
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

static pt_error *list_functions(pt_image_scan *scan) {
    enum { USUAL_SIZE = 64 };
    PT_TRY(
        pt_image_load(scan->image, PT_SECTION_COVERAGE_FUNCTIONS, &scan->arena, &scan->functions));
    if (scan->functions.size > UINT32_MAX)
        return pt_error_new(PT_ERROR_LIMIT, "its coverage mapping is past the limit of 4 GiB");
    PT_TRY_ALLOC(
        PT_RESERVE(&scan->sightings, PT_MIN(scan->functions.size / USUAL_SIZE, (size_t)1 << 16)));
    for (pt_cursor cursor = pt_cursor_on(scan->functions, scan->image->big_endian);
         pt_cursor_left(&cursor);) {
        pt_sighting seen = {.offset = (uint32_t)cursor.position};
        pt_encoded_function encoded;
        PT_TRY(pt_next_encoded_function(&cursor, &encoded));
        seen.name_md5 = encoded.name_md5;
        seen.is_placeholder = pt_is_placeholder(&encoded);
        PT_TRY_ALLOC(PT_PUSH(&scan->sightings, seen));
    }
    return NULL;
}

/* An image has one function per name: the first, unless that is only a placeholder. */
static pt_error *drop_repeated_names(pt_image_scan *scan) {
    PT_SCOPED(pt_map_free) pt_map names = {0};
    PT_TRY_ALLOC(pt_map_reserve(&names, scan->sightings.count));
    pt_sighting *sightings = scan->sightings.items;
    for (size_t i = 0; i < scan->sightings.count; i++) {
        uint32_t first;
        if (!pt_map_get(&names, sightings[i].name_md5, &first)) {
            sightings[names.count] = sightings[i];
            PT_TRY_ALLOC(pt_map_add(&names, sightings[i].name_md5, names.count));
        } else if (sightings[first].is_placeholder && !sightings[i].is_placeholder) {
            sightings[first] = sightings[i];
        }
    }
    scan->sightings.count = names.count;
    return NULL;
}

pt_encoded_function pt_encoded_of(const pt_image_scan *scan, const pt_sighting *seen) {
    pt_cursor cursor = pt_cursor_on(scan->functions, scan->image->big_endian);
    cursor.position = seen->offset;
    return pt_read_encoded_function(&cursor);
}

/* A mapping starts with places in its own table, so they are hashed as the paths they stand for. */
static pt_error *identify(const pt_image_scan *scan, const pt_encoded_function *encoded,
                          pt_sighting *seen) {
    if (!pt_map_get(&scan->table_index, encoded->table_reference, &seen->table))
        return pt_mapping_error("the file names of a function are missing");
    const pt_file_table *table = scan->tables.items[seen->table];
    pt_cursor cursor = pt_cursor_on(encoded->mapping, false);
    uint64_t count = pt_cursor_uleb128(&cursor);
    if (count == 0)
        return pt_mapping_error("a function is in no file");
    for (uint64_t i = 0; i < count; i++) {
        uint64_t index = pt_cursor_uleb128(&cursor);
        if (cursor.overrun || index >= table->count)
            return pt_mapping_error("a function refers to a file that is not listed");
        seen->first_file = i ? seen->first_file : (uint32_t)index;
        seen->files_key = pt_hash_pair(table->files[index]->path_hash, seen->files_key + 1);
        seen->touches_kept_file |= table->files[index]->kept;
    }
    seen->shape_key = pt_hash_pair(pt_hash(cursor.data + cursor.position, pt_cursor_left(&cursor)),
                                   seen->files_key);
    return NULL;
}

/* A look-up takes three steps through memory. Taking each for many names lets the waits overlap. */
static void prefetch_matches(const pt_profile *profile, const pt_sighting *first,
                             const pt_sighting *end) {
    for (const pt_sighting *seen = first; seen != end; seen++)
        pt_profile_prefetch(profile, seen->name_md5);
    for (const pt_sighting *seen = first; seen != end; seen++)
        pt_prefetch(pt_profile_symbol(profile, seen->name_md5));
    for (const pt_sighting *seen = first; seen != end; seen++) {
        const pt_function *function = pt_profile_first_named(profile, seen->name_md5);
        if (function) {
            pt_prefetch(&function->hash);
            pt_prefetch(&function->next_of_name);
        }
    }
}

static pt_error *examine_task(void *context, size_t item, unsigned worker) {
    (void)worker;
    const pt_image_scan *scan = context;
    const pt_profile *profile = scan->input->profile;
    pt_sighting *first = scan->sightings.items + item * SIGHTINGS_PER_TASK;
    pt_sighting *end =
        scan->sightings.items + PT_MIN((item + 1) * SIGHTINGS_PER_TASK, scan->sightings.count);
    if (profile)
        prefetch_matches(profile, first, end);
    for (pt_sighting *seen = first; seen != end; seen++) {
        pt_encoded_function encoded = pt_encoded_of(scan, seen);
        PT_TRY(identify(scan, &encoded, seen));
        if (profile && pt_profile_first_named(profile, seen->name_md5)) {
            seen->counts = pt_profile_match(profile, seen->name_md5, encoded.hash);
            seen->is_mismatched = !seen->counts;
        }
    }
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

static void weigh_matches(pt_image_scan *scan) {
    scan->evidence = evidence_of(scan->image, scan->input->profile);
    size_t matched = 0, mismatched = 0;
    pt_sighting *last_match = NULL;
    for (size_t i = 0; i < scan->sightings.count; i++) {
        pt_sighting *seen = &scan->sightings.items[i];
        matched += seen->counts != NULL;
        mismatched += seen->is_mismatched && !seen->is_placeholder;
        last_match = seen->counts ? seen : last_match;
    }
    /*
     * A binary whose id is not in the profile may be a rebuild, or share libraries with one that
     * ran, so its counts stand. But having a `main` is nothing in common.
     */
    if (scan->evidence == PT_NEVER_RAN && matched == 1 && !mismatched &&
        last_match->name_md5 == pt_md5(pt_string_of("main"))) {
        last_match->counts = NULL;
        matched = 0;
    }
    scan->input->matched_count += matched;
    scan->input->mismatched_count += mismatched;
}

pt_error *pt_scan_image(pt_image_scan *scan) {
    PT_TRY(read_tables(scan));
    if (scan->loader->only_files)
        return NULL;
    PT_TRY(list_functions(scan));
    PT_TRY(drop_repeated_names(scan));
    size_t task_count = (scan->sightings.count + SIGHTINGS_PER_TASK - 1) / SIGHTINGS_PER_TASK;
    PT_TRY(pt_parallel_for(pt_thread_count(scan->threads, task_count / TASKS_PER_THREAD),
                           task_count, examine_task, scan));
    if (scan->input->profile)
        weigh_matches(scan);
    return NULL;
}
