/* Works out which binaries make up the build, from those that ran. See cargo.h. */
#include "workflow/cargo/cargo.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "object/finder.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "profile/names.h"
#include "profile/raw/part.h"
#include "workflow/cargo/unit.h"

#include <errno.h>

typedef struct {
    const pt_run_files *files;
    pt_arena *arena;
    pt_words *binaries;
    bool *is_exact;

    pt_words places;
    pt_finder finder; /* all that has ever been built, and the kept binaries */
    bool *is_taken;   /* for each of the finder's binaries */
    pt_words waiting; /* outputs whose units are yet to be read */
    pt_map read;      /* the hashes of the stems that have been */
    size_t profile_count;
} collector;

static void free_collector(collector *self) {
    pt_finder_free(&self->finder);
    PT_VECTOR_FREE(&self->places);
    PT_VECTOR_FREE(&self->waiting);
    pt_map_free(&self->read);
}

static bool is_build_script(const pt_binary *binary) {
    return pt_wildcard_matches("build[-_]script[-_]*", pt_file_name_of(binary->path));
}

static bool is_kept(const pt_binary *binary) {
    return pt_wildcard_matches(PT_TEMPORARY_PREFIX "*", pt_file_name_of(binary->path));
}

/*
 * Cargo gives a program a second name, which the next build may give to another. The lasting name
 * is the longer one, and is that of the unit.
 */
static pt_error *take_binary(collector *self, const pt_binary *binary) {
    const pt_binary *all = self->finder.binaries.items;
    if (self->is_taken[binary - all] || is_build_script(binary))
        return NULL;
    pt_bytes id = binary->build_ids[0];
    const pt_binary *lasting = binary;
    bool has_kept = false;
    for (size_t i = 0; i < self->finder.binaries.count; i++) {
        if (id.size ? !pt_bytes_equal(all[i].build_ids[0], id) : &all[i] != binary)
            continue;
        self->is_taken[i] = true;
        has_kept |= is_kept(&all[i]);
        lasting = strlen(all[i].path) > strlen(lasting->path) ? &all[i] : lasting;
    }
    if (has_kept) /* the record finds those by their names */
        return NULL;
    PT_TRY(pt_add_word(self->binaries, self->arena, "%s", lasting->path));
    return pt_add_word(&self->waiting, self->arena, "%s", lasting->path);
}

static pt_error *take_path(collector *self, const char *path) {
    const char *real;
    PT_TRY(pt_resolve_path(path, self->arena, &real));
    if (pt_ends_with(pt_string_of(real), ".rlib") || pt_ends_with(pt_string_of(real), ".rmeta")) {
        PT_TRY_ALLOC(PT_PUSH(&self->waiting, real));
        return NULL;
    }
    for (size_t i = 0; i < self->finder.binaries.count; i++)
        if (strcmp(self->finder.binaries.items[i].path, real) == 0)
            return take_binary(self, &self->finder.binaries.items[i]);
    return NULL;
}

/* Reads the first build id in a raw profile. A damaged file is left for the report to tell of. */
static pt_error *read_build_id(const char *path, pt_profile *profile, bool *has_counters) {
    PT_SCOPED(pt_file_close) pt_file file = {0};
    pt_bytes bytes;
    PT_TRY(pt_file_open_locked(&file, path));
    PT_TRY(pt_file_load_all(&file, 1, &profile->arena, &bytes));
    pt_cursor cursor = pt_cursor_on(bytes, false);
    while (!profile->binary_ids.count && !*has_counters && pt_find_raw_part(&cursor)) {
        pt_raw_part part;
        PT_TRY(pt_read_raw_part(&cursor, &part));
        PT_TRY(pt_decode_binary_ids(part.binary_ids, part.reader.big_endian, profile));
        *has_counters = part.counter_count;
    }
    return NULL;
}

static pt_error *take_profile(collector *self, const char *path) {
    PT_SCOPED(pt_profile_free) pt_profile profile = {0};
    bool has_counters = false;
    pt_error_free(read_build_id(path, &profile, &has_counters));
    if (!profile.binary_ids.count) {
        *self->is_exact &= !has_counters;
        return NULL;
    }
    pt_bytes id = profile.binary_ids.items[0];
    const pt_binary *binary = pt_finder_listed(&self->finder, id, PT_SECTION_COVERAGE_FUNCTIONS);
    /* A build script runs only in a cold build, and is no test. */
    if (binary && is_build_script(binary) && !pt_unlink(path))
        return pt_error_system(errno, path);
    return binary ? take_binary(self, binary) : NULL;
}

/* A library counts in full, also where the linker has taken nothing from it. */
static pt_error *take_library(collector *self, const char *stem) {
    const char *path =
        pt_arena_format(self->arena, "%.*slib%s.rlib",
                        PT_STRING_ARGS(pt_folder_of(pt_string_of(stem))), pt_file_name_of(stem));
    PT_TRY_ALLOC(path);
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_error *error = pt_object_open(&object, path);
    bool has_mapping = false;
    for (size_t i = 0; !error && i < object.images.count; i++)
        has_mapping |=
            pt_image_find(&object.images.items[i], PT_SECTION_COVERAGE_FUNCTIONS) != NULL;
    pt_error_free(error);
    PT_TRY_ALLOC(!has_mapping || PT_PUSH(self->binaries, path));
    return NULL;
}

static pt_error *take_unit(collector *self, const char *output) {
    const char *stem = pt_stem_of_output(output, self->arena);
    PT_TRY_ALLOC(stem);
    uint64_t key = pt_hash(stem, strlen(stem));
    uint32_t unused;
    if (pt_map_get(&self->read, key, &unused))
        return NULL;
    PT_TRY_ALLOC(pt_map_add(&self->read, key, 0));

    PT_SCOPED(pt_vector_release) pt_words inputs = {0};
    PT_SCOPED(pt_vector_release) pt_words profiles = {0};
    bool is_known;
    PT_TRY(pt_unit_read(stem, self->arena, &inputs, &profiles, &is_known));
    if (is_known)
        PT_TRY(take_library(self, stem));
    else if (!strchr(pt_file_name_of(output), '.') || pt_ends_with(pt_string_of(output), ".exe"))
        *self->is_exact = false; /* a program that was built without us */
    for (size_t i = 0; i < inputs.count; i++)
        PT_TRY(take_path(self, inputs.items[i]));
    for (size_t i = 0; i < profiles.count; i++) {
        const char *path =
            pt_arena_format(self->arena, "%s/%smacro-%zu.profraw", self->files->folder,
                            self->files->prefix, self->profile_count++);
        PT_TRY_ALLOC(path);
        PT_TRY(pt_link_or_copy(profiles.items[i], path));
        PT_TRY(take_profile(self, path));
    }
    return NULL;
}

static pt_error *find_all_binaries(collector *self, const pt_cargo_build *build, unsigned threads) {
    for (size_t i = 0; i < build->folders.count; i++) {
        const char *folder;
        PT_TRY(pt_resolve_path(build->folders.items[i], self->arena, &folder));
        PT_TRY_ALLOC(!pt_is_folder(folder) || PT_PUSH(&self->places, folder));
    }
    PT_TRY(pt_list_side_files(self->files, PT_KEPT_BINARY, self->arena, &self->places));
    self->finder = (pt_finder){
        .places = self->places.items, .place_count = self->places.count, .threads = threads};
    PT_TRY(pt_finder_search(&self->finder));
    PT_TRY_ALLOC(self->is_taken = PT_ARENA_NEW(self->arena, bool, self->finder.binaries.count));
    return NULL;
}

/* trybuild also builds programs that it does not run, and some of them only in a cold build. */
static void drop_idle_kept_binaries(const collector *self) {
    for (size_t i = 0; *self->is_exact && i < self->finder.binaries.count; i++)
        if (!self->is_taken[i] && is_kept(&self->finder.binaries.items[i]))
            pt_unlink(self->finder.binaries.items[i].path);
}

pt_error *pt_cargo_collect(const pt_cargo_build *build, const pt_run_files *files,
                           const pt_words *noted, unsigned threads, pt_arena *arena,
                           pt_words *binaries, bool *is_exact) {
    *is_exact = true;
    PT_SCOPED(free_collector) collector self = {files, arena, binaries, .is_exact = is_exact};
    PT_TRY(find_all_binaries(&self, build, threads));

    /* Noted are test programs without tests, whose profiles are empty, and doctests' libraries. */
    PT_SCOPED(pt_vector_release) pt_words profiles = {0};
    PT_TRY(pt_list_run_profiles(files, arena, &profiles));
    for (size_t i = 0; i < noted->count; i++)
        PT_TRY(take_path(&self, noted->items[i]));
    for (size_t i = 0; i < profiles.count; i++)

        PT_TRY(take_profile(&self, profiles.items[i]));

    while (self.waiting.count)
        PT_TRY(take_unit(&self, self.waiting.items[--self.waiting.count]));
    drop_idle_kept_binaries(&self);
    return NULL;
}
