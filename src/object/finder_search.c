/* Lists the instrumented binaries under some folders, opening as few files as it can. */
#include "object/finder.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "os/parallel.h"

#include <limits.h>
#include <stdio.h>

enum { SMALLEST_PAGE = 4096 };

#define KIND(kind) (UINT32_C(1) << (kind))

typedef struct {
    const char *path;
    bool named;          /* by the caller, so a failure to read it matters */
    pt_binary *binaries; /* one, or one per slice of a universal binary */
    size_t binary_count;
} candidate;

typedef struct {
    PT_VECTOR(candidate) candidates;
    pt_words *objects;
    pt_arena *paths;
    pt_arena *arenas; /* one per worker */
} search;

static bool is_listed(const char *list, const char *word) {
    return pt_is_listed(list, pt_string_of(word));
}

/* `run` names the binaries of its Cargo builds, which are no part of a C project's result. */
static bool is_our_cargo_folder(const char *path, const char *name) {
    char mark[PT_PATH_LIMIT];
    return strcmp(name, "proftally") == 0 &&
           snprintf(mark, sizeof mark, "%s/.rustc_info.json", path) < PT_PATH_LIMIT &&
           pt_is_regular_file(mark);
}

/*
 * CMake and Meson keep compiler probes in folders of theirs, which are instrumented but are not the
 * user's. CMake also keeps each target's objects there.
 */
static bool enter_folder(void *context, const char *path, const char *name) {
    (void)context;
    if (pt_ends_with((pt_string){path, strlen(path) - strlen(name)}, "CMakeFiles/"))
        return pt_ends_with(pt_string_of(name), ".dir");
    return !is_our_cargo_folder(path, name) &&
           !is_listed(" .build-id .cache .fingerprint .git .hg .jj .svn .venv __pycache__ "
                      "incremental meson-private node_modules ",
                      name) &&
           !is_listed(" /dev /proc /sys ", path);
}

/* The execute bit is no guide: CI systems drop it from artifacts. */
static bool may_be_binary(const char *path) {
    const char *extension = strrchr(path, '.');
    return !extension ||
           !is_listed(" bc c cc cmake cpp css cu cxx d dwo exp gcda gcno go gz h hh hpp html in "
                      "inc java js json ll lo log md pcm pch png po profdata profraw py pyc "
                      "rlib rmeta rs rst s sh svg toml ts txt xml yaml yml ",
                      extension + 1);
}

static pt_error *add_candidate(search *self, const char *path, bool named) {
    if (path[0] == '.' && path[1] == '/' && path[2] != '-')
        path += 2;
    const char *copy = pt_arena_string(self->paths, pt_string_of(path));
    PT_TRY_ALLOC(copy && PT_PUSH(&self->candidates, (candidate){.path = copy, .named = named}));
    return NULL;
}

static pt_error *visit_file(void *context, const char *path) {
    search *self = context;
    const char *extension = strrchr(path, '.');
    if (extension && is_listed(" .a .lib .o .obj ", extension)) {
        const char *copy = pt_arena_string(self->paths, pt_string_of(path));
        PT_TRY_ALLOC(copy && PT_PUSH(self->objects, copy));
        return NULL;
    }
    pt_string name = pt_string_of(pt_file_name_of(path));
    return may_be_binary(path) && !strstr(path, "CMakeFiles/") &&
                   !pt_consume_prefix(&name, PT_TEMPORARY_PREFIX)
               ? add_candidate(self, path, false)
               : NULL;
}

uint32_t pt_image_readable_kinds(const pt_image *image) {
    uint32_t kinds = 0;
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].has_contents)
            kinds |= KIND(image->sections[i].kind);
    /* A separate debug file keeps the coverage mapping, but not the names that it refers to. */
    const pt_section *names = pt_image_find(image, PT_SECTION_NAMES);
    if (names && !names->has_contents)
        kinds &= ~KIND(PT_SECTION_COVERAGE_FUNCTIONS);
    return kinds;
}

static uint64_t shape_of(const pt_image *image) {
    static const pt_section_kind kinds[] = {PT_SECTION_COUNTERS, PT_SECTION_RECORDS,
                                            PT_SECTION_NAMES};
    uint64_t sizes[PT_COUNT_OF(kinds)];
    for (size_t i = 0; i < PT_COUNT_OF(kinds); i++) {
        const pt_section *section = pt_image_find(image, kinds[i]);
        sizes[i] = section ? section->size : 0;
    }
    bool is_padded_by_our_runtime = sizes[0] % SMALLEST_PAGE == 0;
    return is_padded_by_our_runtime ? 0 : pt_hash(sizes, sizeof sizes);
}

/* `images` are a host and its device images. */
static pt_error *describe(candidate *file, const pt_image *images, size_t count, pt_arena *arena) {
    bool instrumented = false;
    for (size_t i = 0; i < count; i++)
        instrumented |= pt_image_find(&images[i], PT_SECTION_COUNTERS) ||
                        pt_image_find(&images[i], PT_SECTION_COVERAGE_FUNCTIONS);
    if (!instrumented || (!images->is_linked && !file->named))
        return NULL;

    pt_binary *binary = &file->binaries[file->binary_count++];
    *binary = (pt_binary){.path = file->path,
                          .image_count = count,
                          .shape = shape_of(images),
                          .target = pt_image_target(images),
                          .is_named = file->named,
                          .modified = pt_modification_time(file->path)};
    if (images->slice)
        PT_TRY_ALLOC(binary->architecture = pt_arena_string(arena, pt_string_of(images->slice)));
    PT_TRY_ALLOC(binary->build_ids = PT_ARENA_NEW(arena, pt_bytes, count));
    for (size_t i = 0; i < count; i++) {
        pt_bytes id = images[i].build_id;
        if (id.size)
            PT_TRY_ALLOC(id.data = pt_arena_copy(arena, id.data, id.size));
        binary->build_ids[i] = id;
        binary->section_kinds |= pt_image_readable_kinds(&images[i]);
    }
    return NULL;
}

static pt_error *probe(void *context, size_t item, unsigned worker) {
    search *self = context;
    candidate *file = &self->candidates.items[item];
    if (!file->named && !pt_looks_like_object(pt_peek_file(
                            file->path, (uint8_t[PT_OBJECT_MAGIC_SIZE]){0}, PT_OBJECT_MAGIC_SIZE)))
        return NULL;
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_error *error = pt_object_open(&object, file->path);
    if (error && (file->named || error->code == PT_ERROR_NO_MEMORY))
        return error;
    if (error) {
        pt_error_free(error);
        return NULL;
    }

    pt_arena *arena = &self->arenas[worker];
    const pt_image *images = object.images.items;
    PT_TRY_ALLOC(file->binaries = PT_ARENA_NEW(arena, pt_binary, object.images.count));
    for (size_t host = 0, end = 0; host < object.images.count; host = end) {
        for (end = host + 1; end < object.images.count && images[end].is_device;)
            end++;
        PT_TRY(describe(file, images + host, end - host, arena));
    }
    return NULL;
}

static pt_error *probe_all(pt_finder *finder, search *self) {
    /* Starting a thread costs as much as probing a few dozen files. */
    unsigned threads = pt_thread_count(finder->threads, self->candidates.count / 32);
    PT_TRY_ALLOC(self->arenas = PT_ARENA_NEW(&finder->arena, pt_arena, threads));
    pt_error *error = pt_parallel_for(threads, self->candidates.count, probe, self);
    for (unsigned i = 0; i < threads; i++)
        pt_arena_adopt(&finder->arena, &self->arenas[i]);
    return error;
}

static pt_error *add_binary(pt_finder *finder, const pt_binary *binary) {
    PT_TRY_ALLOC(PT_PUSH(&finder->binaries, *binary));
    for (size_t i = 0; i < binary->image_count; i++) {
        pt_bytes id = binary->build_ids[i];
        if (id.size)
            PT_TRY_ALLOC(pt_map_add(&finder->by_build_id, pt_hash(id.data, id.size),
                                    finder->binaries.count - 1));
    }
    return NULL;
}

static void free_search(search *self) { PT_VECTOR_FREE(&self->candidates); }

pt_error *pt_finder_search(pt_finder *finder) {
    if (finder->searched)
        return NULL;
    finder->searched = true;
    PT_SCOPED(free_search) search self = {.objects = &finder->objects, .paths = &finder->arena};
    pt_walk walk = {visit_file, enter_folder, .skip_unreadable_folders = true, .context = &self};
    for (size_t i = 0; i < finder->place_count; i++) {
        const char *place = finder->places[i];
        PT_TRY(pt_is_folder(place) ? pt_walk_folder(place, &walk)
                                   : add_candidate(&self, place, true));
    }
    PT_TRY(probe_all(finder, &self));
    for (size_t i = 0; i < self.candidates.count; i++)
        for (size_t j = 0; j < self.candidates.items[i].binary_count; j++)
            PT_TRY(add_binary(finder, &self.candidates.items[i].binaries[j]));
    return NULL;
}
