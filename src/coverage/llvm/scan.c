#include "coverage/llvm/records.h"

#include "base/hash.h"
#include "os/parallel.h"

enum { FUNCTIONS_PER_TASK = 128, TASKS_PER_THREAD = 16, TABLE_BYTES_WORTH_A_THREAD = 16 << 10 };

void pt_image_scan_free(pt_image_scan *scan) {
    PT_VECTOR_FREE(&scan->tables);
    PT_VECTOR_FREE(&scan->functions);
    PT_VECTOR_FREE(&scan->displaced);
    pt_map_free(&scan->table_index);
    pt_arena_free(&scan->arena);
}

static pt_error *read_tables(pt_image_scan *scan) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes section;
    PT_TRY(pt_image_load(scan->image, PT_SECTION_COVERAGE_FILES, &arena, &section));
    for (pt_cursor cursor = pt_cursor_on(section, scan->image->big_endian);
         pt_cursor_left(&cursor);) {
        pt_encoded_table encoded;
        PT_TRY(pt_next_encoded_table(&cursor, &encoded));
        uint64_t reference = pt_md5(pt_string_of_bytes(encoded.bytes));
        uint32_t known;
        if (pt_map_get(&scan->table_index, reference, &known)) {
            const pt_file_table *again = scan->tables.items[known];
            PT_TRY_ALLOC(PT_PUSH(&scan->tables, again));
            continue;
        }
        const pt_file_table *table;
        pt_mutex_lock(&scan->mapping->lock);
        pt_error *error = pt_intern_table(scan->mapping, &encoded, reference, &table);
        pt_mutex_unlock(&scan->mapping->lock);
        PT_TRY(error);
        PT_TRY_ALLOC(PT_PUSH(&scan->tables, table) &&
                     pt_map_add(&scan->table_index, reference, scan->tables.count - 1));
    }
    return NULL;
}

static pt_error *list_functions(pt_image_scan *scan) {
    enum { USUAL_SIZE = 64 };
    PT_TRY(pt_image_load(scan->image, PT_SECTION_COVERAGE_FUNCTIONS, &scan->arena, &scan->section));
    if (scan->section.size > UINT32_MAX)
        return pt_error_new(PT_ERROR_LIMIT, "its coverage mapping is past the limit of 4 GiB");
    PT_TRY_ALLOC(
        PT_RESERVE(&scan->functions, PT_MIN(scan->section.size / USUAL_SIZE, (size_t)1 << 16)));
    for (pt_cursor cursor = pt_cursor_on(scan->section, scan->image->big_endian);
         pt_cursor_left(&cursor);) {
        pt_image_function function = {.offset = (uint32_t)cursor.position};
        pt_encoded_function encoded;
        PT_TRY(pt_next_encoded_function(&cursor, &encoded));
        function.name_md5 = encoded.name_md5;
        function.is_placeholder = pt_is_placeholder(&encoded);
        PT_TRY_ALLOC(PT_PUSH(&scan->functions, function));
    }
    return NULL;
}

/* An image has one function per name: the first, unless that is only a placeholder. */
static pt_error *drop_repeated_names(pt_image_scan *scan) {
    PT_SCOPED(pt_map_free) pt_map names = {0};
    PT_TRY_ALLOC(pt_map_reserve(&names, scan->functions.count));
    pt_image_function *functions = scan->functions.items;
    for (size_t i = 0; i < scan->functions.count; i++) {
        uint32_t first;
        if (!pt_map_get(&names, functions[i].name_md5, &first)) {
            functions[names.count] = functions[i];
            PT_TRY_ALLOC(pt_map_add(&names, functions[i].name_md5, names.count));
        } else if (functions[i].is_placeholder) {
            PT_TRY_ALLOC(PT_PUSH(&scan->displaced, functions[i]));
        } else if (functions[first].is_placeholder) {
            PT_TRY_ALLOC(PT_PUSH(&scan->displaced, functions[first]));
            functions[first] = functions[i];
        }
    }
    scan->functions.count = names.count;
    return NULL;
}

pt_encoded_function pt_encoded_of(const pt_image_scan *scan, const pt_image_function *function) {
    pt_cursor cursor = pt_cursor_on(scan->section, scan->image->big_endian);
    cursor.position = function->offset;
    return pt_read_encoded_function(&cursor);
}

/* A mapping starts with places in its own table, so they are hashed as the paths they stand for. */
pt_error *pt_identify_function(const pt_image_scan *scan, pt_image_function *function) {
    pt_encoded_function encoded = pt_encoded_of(scan, function);
    if (!pt_map_get(&scan->table_index, encoded.table_reference, &function->table))
        return pt_mapping_error("the file names of a function are missing");
    const pt_file_table *table = scan->tables.items[function->table];
    pt_cursor cursor = pt_cursor_on(encoded.bytes, false);
    uint64_t count = pt_cursor_uleb128(&cursor);
    if (count == 0)
        return pt_mapping_error("a function is in no file");
    for (uint64_t i = 0; i < count; i++) {
        uint64_t index = pt_cursor_uleb128(&cursor);
        if (cursor.overrun || index >= table->count)
            return pt_mapping_error("a function refers to a file that is not listed");
        function->first_file = i ? function->first_file : (uint32_t)index;
        function->files_key = pt_hash_pair(table->path_hashes[index], function->files_key + 1);
    }
    function->shape_key = pt_hash_pair(
        pt_hash(cursor.data + cursor.position, pt_cursor_left(&cursor)), function->files_key);
    return NULL;
}

static pt_error *identify_task(void *context, size_t item, unsigned worker) {
    (void)worker;
    const pt_image_scan *scan = context;

    pt_image_function *first = scan->functions.items + item * FUNCTIONS_PER_TASK;
    pt_image_function *end =
        scan->functions.items + PT_MIN((item + 1) * FUNCTIONS_PER_TASK, scan->functions.count);

    for (pt_image_function *function = first; function != end; function++)
        PT_TRY(pt_identify_function(scan, function));
    return NULL;
}

/* The two sections are independent until the functions are identified. */
static pt_error *read_section(void *context, size_t item, unsigned worker) {
    (void)worker;
    pt_image_scan *scan = context;
    if (item == 0)
        return read_tables(scan);
    PT_TRY(list_functions(scan));
    return drop_repeated_names(scan);
}

pt_error *pt_scan_image(pt_image_scan *scan) {
    if (scan->mapping->options.only_files)
        return read_tables(scan);
    const pt_section *tables = pt_image_find(scan->image, PT_SECTION_COVERAGE_FILES);
    PT_TRY(pt_parallel_for(tables->size < TABLE_BYTES_WORTH_A_THREAD ? 1 : scan->threads, 2,
                           read_section, scan));
    size_t task_count = (scan->functions.count + FUNCTIONS_PER_TASK - 1) / FUNCTIONS_PER_TASK;
    return pt_parallel_for(pt_thread_count(scan->threads, task_count / TASKS_PER_THREAD),
                           task_count, identify_task, scan);
}
