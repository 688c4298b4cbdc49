/*
 * A linker takes from an archive only the members that something calls, so a file without a test
 * would be in no program, and in no total. Members are picked one by one, since the others may be
 * of another build than the one that was linked.
 */
#include "coverage/pairing/source_list.h"

#include "base/messenger.h"
#include "os/parallel.h"

typedef struct {
    PT_CACHE_LINE_GAP;
    PT_VECTOR(pt_paired_binary) found;
    pt_arena arena;
} finder_worker;

typedef struct {
    const pt_words *objects;
    const pt_map *linked;
    const pt_coverage_options *options;
    finder_worker *workers;
    const char **problems; /* by object */
} finder_job;

static pt_error *has_unlinked_source(const finder_job *job, const pt_mapping_input *input,
                                     bool *found) {
    PT_SCOPED(pt_source_list_free) pt_source_list list = {0};
    PT_TRY(pt_list_sources(input, 0, job->options, &list));
    *found = false;
    for (size_t i = 0; i < list.path_hashes.count; i++)
        *found |= !pt_map_get(job->linked, list.path_hashes.items[i], &(uint32_t){0});
    return NULL;
}

static pt_error *keep(finder_worker *worker, const char *name, const pt_image *image,
                      pt_bytes member, int64_t modified) {
    pt_paired_binary paired = {
        .binary = {.image_count = 1, .target = pt_image_target(image), .modified = modified},
        .is_unlinked = true};
    paired.binary.path = pt_arena_string(&worker->arena, pt_string_of(name));
    paired.binary.build_ids = PT_ARENA_NEW(&worker->arena, pt_bytes, 1);
    if (member.size)
        PT_TRY_ALLOC(member.data = pt_arena_copy(&worker->arena, member.data, member.size));
    paired.member = member;
    PT_TRY_ALLOC(paired.binary.path && paired.binary.build_ids && PT_PUSH(&worker->found, paired));
    return NULL;
}

static pt_error *search_file(const finder_job *job, const char *path, finder_worker *worker) {
    bool is_wanted = false;
    PT_TRY(has_unlinked_source(job, &(pt_mapping_input){.path = path}, &is_wanted));
    if (!is_wanted)
        return NULL;
    int64_t modified = pt_modification_time(path);
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(pt_object_open(&object, path));
    if (object.images.count == 1)
        return keep(worker, path, object.images.items, (pt_bytes){0}, modified);
    for (const pt_image *image = object.images.items;
         image < object.images.items + object.images.count; image++) {
        if (image->is_device || !pt_image_find(image, PT_SECTION_COVERAGE_FILES))
            continue;
        PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
        pt_mapping_input member = {.path = image->name};
        PT_TRY(pt_file_load(image->file, image->offset, image->size, &scratch, &member.memory));
        PT_TRY(has_unlinked_source(job, &member, &is_wanted));
        if (is_wanted)
            PT_TRY(keep(worker, image->name, image, member.memory, modified));
    }
    return NULL;
}

/* A file that only has the name of an object, such as a 3D model's .obj, hides no code. */
static pt_error *search_task(void *context, size_t item, unsigned worker) {
    const finder_job *job = context;
    const char *path = job->objects->items[item];
    pt_error *error = search_file(job, path, &job->workers[worker]);
    if (!error || error->code == PT_ERROR_NO_MEMORY)
        return error;
    uint8_t start[PT_OBJECT_MAGIC_SIZE];
    PT_SCOPED(pt_output_free) pt_output text = {0};
    if (pt_looks_like_object(pt_peek_file(path, start, sizeof start)))
        pt_put_error(&text, error);
    pt_error_free(error);
    PT_TRY(pt_output_finish(&text));
    PT_TRY_ALLOC(!text.size || (job->problems[item] = pt_arena_string(&job->workers[worker].arena,
                                                                      pt_output_text(&text))));
    return NULL;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const pt_paired_binary *)a)->binary.path,
                  ((const pt_paired_binary *)b)->binary.path);
}

pt_error *pt_add_unlinked(pt_pairing *pairing, const pt_words *objects, const pt_map *linked,
                          const pt_coverage_options *options) {
    unsigned threads = pt_thread_count(options->threads, objects->count);
    const char **problems = PT_ARENA_NEW(&pairing->arena, const char *, objects->count);
    PT_TRY_ALLOC(problems);
    finder_job job = {objects, linked, options, pt_new_workers(threads, sizeof(finder_worker)),
                      problems};
    PT_TRY_ALLOC(job.workers);
    pt_error *error = pt_parallel_for(threads, objects->count, search_task, &job);
    size_t first = pairing->binaries.count;
    for (finder_worker *worker = job.workers; worker < job.workers + threads; worker++) {
        for (size_t i = 0; i < worker->found.count && !error; i++)
            error =
                PT_PUSH(&pairing->binaries, worker->found.items[i]) ? NULL : pt_error_no_memory();
        PT_VECTOR_FREE(&worker->found);
        pt_arena_adopt(&pairing->arena, &worker->arena);
    }
    free(job.workers);
    for (size_t i = 0; i < objects->count && !error; i++)
        PT_TRY_ALLOC(!problems[i] || PT_PUSH(&pairing->unreadable, problems[i]));
    if (pairing->binaries.count > first)
        pt_qsort(pairing->binaries.items + first, pairing->binaries.count - first,
                 sizeof *pairing->binaries.items, compare_paths);
    return error;
}
