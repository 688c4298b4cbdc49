/*
 * Clang names a static function after the last part of its file's path, so a/util.c and b/util.c
 * can each have a "util.c:helper". The linker then keeps both functions' counters, but only the
 * first mapping and the first placeholder. This finds what is left of such clashes in an image.
 */
#include "base/hash.h"
#include "base/path.h"
#include "coverage/llvm/records.h"

/* A source file of the image. */
typedef struct {
    uint32_t unit_count; /* how many translation units list it */
    bool shares_name;    /* with another file */
} file_use;

typedef struct {
    PT_VECTOR(file_use) files;
    pt_map by_path, by_name;
    bool has_shared_names;
    pt_map suspects;             /* the functions in those files, by name */
    PT_VECTOR(uint32_t) records; /* how many profile records each function's name has */
    pt_arena arena;
} clash_finder;

static void free_finder(clash_finder *finder) {
    PT_VECTOR_FREE(&finder->files);
    PT_VECTOR_FREE(&finder->records);
    pt_map_free(&finder->by_path);
    pt_map_free(&finder->by_name);
    pt_map_free(&finder->suspects);
    pt_arena_free(&finder->arena);
}

static pt_error *note_file(clash_finder *finder, const pt_mapped_file *file) {
    uint32_t known;
    if (pt_map_get(&finder->by_path, file->path_hash, &known)) {
        finder->files.items[known].unit_count++;
        return NULL;
    }
    const char *name = pt_file_name_of(file->path.data);
    uint64_t name_hash = pt_hash(name, strlen(name));
    file_use use = {1, file->is_source && pt_map_get(&finder->by_name, name_hash, &known)};
    if (use.shares_name)
        finder->has_shared_names = finder->files.items[known].shares_name = true;
    else if (file->is_source)
        PT_TRY_ALLOC(pt_map_add(&finder->by_name, name_hash, finder->files.count));
    PT_TRY_ALLOC(pt_map_add(&finder->by_path, file->path_hash, finder->files.count) &&
                 PT_PUSH(&finder->files, use));
    return NULL;
}

static pt_error *note_files(clash_finder *finder, const pt_image_scan *scan) {
    for (size_t i = 0; i < scan->tables.count; i++)
        for (size_t j = 0; j < scan->tables.items[i]->count; j++)
            PT_TRY(note_file(finder, &scan->mapping->files.items[scan->tables.items[i]->files[j]]));
    return NULL;
}

static const file_use *file_of(const clash_finder *finder, const pt_image_scan *scan,
                               const pt_image_function *function) {
    uint32_t index = 0;
    pt_map_get(&finder->by_path,
               scan->tables.items[function->table]->path_hashes[function->first_file], &index);
    return &finder->files.items[index];
}

/* Every version's record has the name's MD5 in a word of its own, which no other field equals. */
static pt_error *count_records(clash_finder *finder, const pt_image_scan *scan) {
    pt_bytes section;
    PT_TRY(pt_image_load(scan->image, PT_SECTION_RECORDS, &finder->arena, &section));
    PT_TRY_ALLOC(PT_RESERVE(&finder->records, scan->functions.count));
    memset(finder->records.items, 0, scan->functions.count * sizeof(uint32_t));
    for (size_t at = 0; at + 8 <= section.size; at += 8) {
        uint64_t word = pt_load64(section.data + at, scan->image->big_endian);
        uint32_t index;
        if (word > UINT32_MAX && pt_map_get(&finder->suspects, word, &index))
            finder->records.items[index]++;
    }
    return NULL;
}

/* A placeholder that gave way to a function in another file was no stand-in for that one. */
static pt_error *restore_placeholders(const clash_finder *finder, pt_image_scan *scan) {
    for (size_t i = 0; i < scan->displaced.count; i++) {
        pt_image_function placeholder = scan->displaced.items[i];
        uint32_t index;
        if (!pt_map_get(&finder->suspects, placeholder.name_md5, &index))
            continue;
        PT_TRY(pt_identify_function(scan, &placeholder));
        const file_use *file = file_of(finder, scan, &placeholder);
        if (file->shares_name && file != file_of(finder, scan, &scan->functions.items[index]))
            PT_TRY_ALLOC(PT_PUSH(&scan->functions, placeholder));
    }
    return NULL;
}

pt_error *pt_find_clashes(pt_image_scan *scan) {
    PT_SCOPED(free_finder) clash_finder finder = {0};
    pt_mutex_lock(&scan->mapping->lock);
    pt_error *error = note_files(&finder, scan);
    pt_mutex_unlock(&scan->mapping->lock);
    if (error || !finder.has_shared_names)
        return error;

    pt_image_function *functions = scan->functions.items;
    for (size_t i = 0; i < scan->functions.count; i++)
        if (file_of(&finder, scan, &functions[i])->shares_name)
            PT_TRY_ALLOC(pt_map_add(&finder.suspects, functions[i].name_md5, i));
    if (finder.suspects.count == 0)
        return NULL;
    PT_TRY(count_records(&finder, scan));
    /* Each unit that includes a header has a copy of its static functions, and that is no clash. */
    for (size_t i = 0; i < scan->functions.count; i++)
        functions[i].hides_namesake =
            finder.records.items[i] > 1 &&
            finder.records.items[i] > file_of(&finder, scan, &functions[i])->unit_count;
    return restore_placeholders(&finder, scan);
}
