#include "object/finder.h"

#include "base/hash.h"
#include "base/output.h"
#include "object/finder_debuginfod.h"

enum { BUILD_ID_LIMIT = 64 }; /* debuginfod's; linkers write 8 to 32 bytes */

typedef struct {
    pt_bytes build_id;
    pt_section_kind needed;
    const char *path; /* the answer */
} query;

const pt_binary *pt_finder_listed(const pt_finder *finder, pt_bytes build_id,
                                  pt_section_kind needed) {
    const pt_binary *first = NULL;
    pt_map_search search = pt_map_find(&finder->by_build_id, pt_hash(build_id.data, build_id.size));
    for (uint32_t index; pt_map_next(&search, &index);) {
        const pt_binary *binary = &finder->binaries.items[index];
        if (!pt_binary_has(binary, needed) || (first && first < binary))
            continue;
        for (size_t i = 0; i < binary->image_count; i++)
            if (pt_bytes_equal(binary->build_ids[i], build_id))
                first = binary;
    }
    return first;
}

/* A file's name proves nothing: links in a .build-id tree outlive rebuilds. */
static pt_error *try_file(pt_finder *finder, query *wanted, const char *path) {
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_error *error = pt_object_open(&object, path);
    if (error && error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error_free(error);
    for (size_t i = 0; i < object.images.count && !wanted->path; i++) {
        const pt_image *image = &object.images.items[i];
        if (pt_bytes_equal(image->build_id, wanted->build_id) &&
            pt_image_readable_kinds(image) >> wanted->needed & 1)
            PT_TRY_ALLOC(wanted->path = pt_arena_string(&finder->arena, pt_string_of(path)));
    }
    return NULL;
}

static pt_error *try_trees(pt_finder *finder, query *wanted, const char *const *folders,
                           size_t folder_count) {
    static const char *const suffixes[] = {".debug", ""};
    PT_SCOPED(pt_output_free) pt_output path = {0};
    for (size_t i = 0; i < folder_count; i++) {
        for (size_t j = 0; j < PT_COUNT_OF(suffixes) && !wanted->path; j++) {
            path.size = 0;
            pt_putf(&path, "%s/.build-id/%02x/", folders[i], wanted->build_id.data[0]);
            pt_put_hex(&path, (pt_bytes){wanted->build_id.data + 1, wanted->build_id.size - 1});
            pt_put_bytes(&path, suffixes[j], strlen(suffixes[j]) + 1);
            PT_TRY(pt_output_finish(&path));
            PT_TRY(try_file(finder, wanted, path.data));
        }
    }
    return NULL;
}

/* After one failure the server is left alone, or each further id would wait for its timeout. */
static pt_error *try_debuginfod(pt_finder *finder, query *wanted, pt_debuginfod_artifact artifact) {
    if (wanted->path || finder->debuginfod_problem)
        return NULL;
    PT_SCOPED(pt_free_pointer) char *path = NULL;
    pt_error *error = pt_debuginfod_fetch(&finder->debuginfod, wanted->build_id, artifact, &path);
    if (error && error->code == PT_ERROR_NO_MEMORY)
        return error;
    finder->debuginfod_problem = error;
    return path ? try_file(finder, wanted, path) : NULL;
}

static pt_error *try_everywhere(pt_finder *finder, query *wanted) {
    static const char *const system_folder = "/usr/lib/debug";
    PT_TRY(pt_finder_search(finder));
    const pt_binary *listed = pt_finder_listed(finder, wanted->build_id, wanted->needed);
    wanted->path = listed ? listed->path : NULL;
    PT_TRY(try_trees(finder, wanted, finder->places, finder->place_count));
    PT_TRY(finder->debug_folder_count
               ? try_trees(finder, wanted, finder->debug_folders, finder->debug_folder_count)
               : try_trees(finder, wanted, &system_folder, 1));
    if (!finder->use_debuginfod || !pt_debuginfod_is_configured())
        return NULL;
    if (wanted->needed != PT_SECTION_DEBUG_INFO)
        PT_TRY(try_debuginfod(finder, wanted, PT_DEBUGINFOD_EXECUTABLE));
    return try_debuginfod(finder, wanted, PT_DEBUGINFOD_DEBUG_INFO);
}

pt_error *pt_finder_find(pt_finder *finder, pt_bytes build_id, pt_section_kind needed,
                         const char **path) {
    query wanted = {build_id, needed, NULL};
    bool valid = build_id.size && build_id.size <= BUILD_ID_LIMIT;
    pt_error *error = valid ? try_everywhere(finder, &wanted) : NULL;
    *path = wanted.path;
    return error;
}

void pt_finder_free(pt_finder *finder) {
    PT_VECTOR_FREE(&finder->binaries);
    PT_VECTOR_FREE(&finder->objects);
    pt_error_free(finder->debuginfod_problem);
    pt_map_free(&finder->by_build_id);
    pt_debuginfod_free(finder->debuginfod);
    pt_arena_free(&finder->arena);
    *finder = (pt_finder){0};
}
