#include "workflow/run/folder.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "os/process.h"

#include <errno.h>
#include <inttypes.h>

#define BINARY_LIST_VARIABLE "PROFTALLY_BINARY_LIST"
#define BINARY_LIST_FILE "binaries"
#define HOME_VARIABLE "PROFTALLY_RUN_HOME" /* the prefix and the home of a run on a detour */
#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"

/* The length of the prefix that `name` starts with: one serial number for each level of runs. */
static size_t prefix_size(const char *name) {
    size_t size = 0;
    while (pt_wildcard_matches("run-" HEX4 HEX4 HEX4 "-*", name + size))
        size += PT_SERIAL_SIZE;
    return size;
}

typedef struct {
    const char *prefix;
    const char *side_name; /* NULL for profiles */
    pt_arena *arena;
    pt_words *paths;
} listing;

static pt_error *add_if_wanted(void *context, const char *path) {
    const listing *self = context;
    pt_string name = pt_string_of(pt_file_name_of(path));
    if (self->side_name ? !pt_consume_prefix(&name, PT_TEMPORARY_PREFIX)
                        : !pt_ends_with(name, ".profraw"))
        return NULL;
    size_t size = prefix_size(name.data);
    pt_string rest = pt_string_of(name.data + size);
    bool is_wanted = size && pt_consume_prefix(&name, self->prefix) &&
                     (!self->side_name || pt_consume_prefix(&rest, self->side_name));
    return is_wanted ? pt_add_word(self->paths, self->arena, "%s", path) : NULL;
}

static bool enter_no_folder(void *context, const char *path, const char *name) {
    (void)context;
    (void)path;
    (void)name;
    return false;
}

pt_error *pt_list_side_files(const pt_run_files *files, const char *name_start, pt_arena *arena,
                             pt_words *paths) {
    if (!pt_is_folder(files->folder)) /* the command cleaned it away */
        return NULL;
    listing wanted = {files->prefix, name_start, arena, paths};
    return pt_walk_folder(files->folder,
                          &(pt_walk){add_if_wanted, enter_no_folder, .context = &wanted});
}

pt_error *pt_list_run_profiles(const pt_run_files *files, pt_arena *arena, pt_words *paths) {
    return pt_list_side_files(files, NULL, arena, paths);
}

const char *pt_side_file(const pt_run_files *files, const char *name, pt_arena *arena) {
    return pt_arena_format(arena, "%s/" PT_TEMPORARY_PREFIX "%s%s", files->folder, files->prefix,
                           name);
}

bool pt_is_from_inner_run(const pt_run_files *files, const char *path) {
    return prefix_size(pt_file_name_of(path)) > strlen(files->prefix);
}

pt_error *pt_find_enclosing_run(pt_arena *arena, pt_run_files *files) {
    return pt_find_run_of_pattern(getenv(PT_PROFILE_VARIABLE), arena, files);
}

pt_error *pt_find_run_of_pattern(const char *pattern, pt_arena *arena, pt_run_files *files) {
    *files = (pt_run_files){0};
    if (!pattern || !pt_is_rooted(pattern))
        return NULL;
    const char *name = pt_file_name_of(pattern);
    pt_run_files found = {
        pt_arena_string(arena, (pt_string){pattern, (size_t)(name - pattern) - 1}),
        pt_arena_string(arena, (pt_string){name, prefix_size(name)})};
    PT_TRY_ALLOC(found.folder && found.prefix);
    if (*found.prefix && pt_is_folder(found.folder))
        *files = found;
    return NULL;
}

/* Every run holds a shared lock, so one that is still going keeps its files. */
static pt_error *remove_earlier_runs(pt_run_folder *folder) {
    const char *ignore_path = pt_arena_format(&folder->arena, "%s/.gitignore", folder->path);
    PT_TRY_ALLOC(ignore_path);
    PT_SCOPED(pt_close_descriptor) int ignore = pt_open(ignore_path, PT_OPEN_NEW);
    if (ignore >= 0)
        pt_write_all(ignore, "*\n", 2, PT_IN_TURN);
    if (!pt_lock_descriptor(folder->descriptor, PT_LOCK_EXCLUSIVE_IF_FREE) && errno == EWOULDBLOCK)
        return NULL;
    pt_run_files all = {folder->path, ""};
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    PT_TRY(pt_list_run_profiles(&all, &folder->arena, &paths));
    PT_TRY(pt_list_side_files(&all, "", &folder->arena, &paths));
    for (size_t i = 0; i < paths.count; i++)
        PT_TRY(pt_remove_file(paths.items[i]));
    return NULL;
}

static bool shares_folder_with_outer_run(const pt_run_folder *folder) {
    if (!folder->outer.folder)
        return false;
    pt_string home = pt_string_of(getenv(HOME_VARIABLE) ? getenv(HOME_VARIABLE) : "");
    if (pt_consume_prefix(&home, folder->outer.prefix) && pt_is_rooted(home.data))
        return strcmp(home.data, folder->own.folder) == 0;
    PT_SCOPED(pt_free_pointer) char *outer_folder = pt_realpath(folder->outer.folder);
    return outer_folder && strcmp(outer_folder, folder->own.folder) == 0;
}

static pt_error *choose_prefix(pt_run_folder *folder) {
    PT_TRY(pt_find_enclosing_run(&folder->arena, &folder->outer));
    const char *start = "";
    if (shares_folder_with_outer_run(folder)) {
        start = folder->outer.prefix;
        folder->outer = (pt_run_files){0};
    }
    uint64_t serial;
    if (!pt_fill_randomly(&serial, sizeof serial))
        return pt_error_system(errno, "random numbers");
    PT_TRY_ALLOC(folder->own.prefix =
                     pt_arena_format(&folder->arena, "%srun-%012" PRIx64 "-", start, serial >> 16));
    return NULL;
}

pt_error *pt_run_folder_open(pt_run_folder *folder, const char *path, bool tidy) {
    folder->path = path;
    folder->descriptor = -1;
    PT_TRY(pt_make_folders(path));
    PT_SCOPED(pt_free_pointer) char *absolute = pt_realpath(path);
    if (!absolute || !pt_may_write(path))
        return pt_error_system(errno, path);
    PT_TRY_ALLOC(folder->own.folder = pt_arena_string(&folder->arena, pt_string_of(absolute)));
    folder->descriptor = pt_open(path, PT_OPEN_FOLDER);
    if (folder->descriptor < 0)
        return pt_error_system(errno, path);
    if (tidy)
        PT_TRY(remove_earlier_runs(folder));
    pt_lock_descriptor(folder->descriptor, PT_LOCK_SHARED);
    return choose_prefix(folder);
}

void pt_run_folder_close(pt_run_folder *folder) {
    if (folder->own.folder && folder->descriptor >= 0)
        pt_close(folder->descriptor);
    if (folder->binary_list)
        pt_unlink(folder->binary_list);
    if (folder->detour)
        pt_rmdir(folder->detour);
    pt_arena_free(&folder->arena);
}

/*
 * A pattern cannot spell a percent sign, and Jenkins puts them in the names of workspaces. On
 * Windows, LLVM's runtime reads it in a code page that has few letters beyond ASCII.
 */
static bool is_awkward(const char *path) {
    while (*path && *path != '%' && !(pt_system.is_windows && (uint8_t)*path > '~'))
        path++;
    return *path;
}

static const char *plainest_path(const char *path, int descriptor, char alias[PT_PATH_LIMIT]) {
    return is_awkward(path) && pt_plain_alias(path, descriptor, alias) ? alias : path;
}

/* The folder for temporary files may be no better, since on Windows it has the user's name. */
static pt_error *try_detour(pt_run_folder *folder, pt_words *variables) {
    char alias[PT_PATH_LIMIT];
    const char *detour;
    PT_TRY(pt_make_temporary_folder("proftally-run", &folder->arena, &detour));
    const char *place = plainest_path(detour, -1, alias);
    if (strchr(place, '%') || (is_awkward(place) && !strchr(folder->own.folder, '%'))) {
        pt_rmdir(detour);
        return NULL;
    }
    folder->detour = detour;
    folder->home = folder->own.folder;
    folder->own.folder = folder->detour;
    return pt_add_word(variables, &folder->arena, HOME_VARIABLE "=%s%s", folder->own.prefix,
                       folder->home);
}

pt_error *pt_bring_files_home(pt_run_folder *folder) {
    if (!folder->detour)
        return NULL;
    PT_SCOPED(pt_vector_release) pt_folder_entries entries = {0};
    PT_TRY(pt_read_folder(folder->detour, &folder->arena, &entries));
    PT_TRY(pt_make_folders(folder->home));
    for (size_t i = 0; i < entries.count; i++) {
        const pt_folder_entry *entry = &entries.items[i];
        if (entry->kind != PT_NODE_FILE)
            continue;
        const char *path = pt_arena_format(&folder->arena, "%s/%s", folder->home, entry->name);
        PT_TRY_ALLOC(path);
        PT_TRY(pt_link_or_copy(entry->path, path));
        pt_unlink(entry->path);
    }
    folder->own.folder = folder->home;
    PT_TRY_ALLOC(folder->binary_list =
                     pt_side_file(&folder->own, BINARY_LIST_FILE, &folder->arena));
    return NULL;
}

pt_error *pt_add_run_variables(pt_run_folder *folder, bool by_build_id, pt_words *variables) {
    pt_arena *arena = &folder->arena;
    char alias[PT_PATH_LIMIT];
    const char *place = plainest_path(folder->own.folder, folder->descriptor, alias);
    if (is_awkward(place)) {
        PT_TRY(try_detour(folder, variables));
        place = folder->detour ? plainest_path(folder->detour, -1, alias) : place;
    }
    if (strchr(place, '%'))
        return pt_error_advise(
            pt_error_in_file(
                pt_error_new(PT_ERROR_UNSUPPORTED,
                             "a profile's path cannot have a percent sign on this system"),
                folder->own.folder),
            "--profile-dir=DIR chooses another place for the profiles");
    const char *list = folder->binary_list = pt_side_file(&folder->own, BINARY_LIST_FILE, arena);
    PT_TRY_ALLOC(list);
    /* Processes that end together wait for each other's merge, so each binary gets four files. */
    PT_TRY(pt_add_word(variables, arena, PT_PROFILE_VARIABLE "=%s/%s%s%%4m.profraw", place,
                       folder->own.prefix, by_build_id ? "%b-" : ""));
    int descriptor = pt_open(list, PT_OPEN_NEW);
    if (descriptor < 0)
        return pt_error_system(errno, list);
    pt_close(descriptor);
    return pt_add_word(variables, arena, BINARY_LIST_VARIABLE "=%s", list);
}

void pt_note_binary(const char *path) {
    const char *list = getenv(BINARY_LIST_VARIABLE);
    int descriptor = list ? pt_open(list, PT_OPEN_APPEND) : -1;
    if (descriptor < 0)
        return;
    pt_write_all(descriptor, path, strlen(path) + 1, PT_IN_TURN);
    pt_close(descriptor);
}

pt_error *pt_take_noted_binaries(pt_run_folder *folder, pt_words *paths) {
    if (!pt_is_regular_file(folder->binary_list))
        return NULL;
    pt_bytes text;
    PT_TRY(pt_read_file(folder->binary_list, &folder->arena, &text));
    PT_SCOPED(pt_vector_release) pt_words noted = {0};
    PT_TRY(pt_add_parts(&noted, &folder->arena, pt_string_of_bytes(text), '\0'));
    pt_sort_words(&noted);
    for (size_t i = 0; i < noted.count; i++) {
        if (!pt_is_regular_file(noted.items[i]))
            continue;
        PT_TRY_ALLOC(PT_PUSH(paths, noted.items[i]));
        pt_note_binary(noted.items[i]);
    }
    return NULL;
}

pt_error *pt_link_or_copy(const char *from, const char *to) {
    if (pt_link(from, to) || errno == EEXIST)
        return NULL;
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_file_close) pt_file file = {0};
    pt_bytes contents;
    PT_TRY(pt_file_open_locked(&file, from));
    PT_TRY(pt_file_load_all(&file, 1, &arena, &contents));
    PT_SCOPED(pt_output_free) pt_output copy = {0};
    PT_TRY(pt_output_open(&copy, to));
    pt_put_bytes(&copy, contents.data, contents.size);
    return pt_output_finish(&copy);
}

pt_error *pt_share_with_outer_run(pt_run_folder *folder) {
    if (!folder->outer.folder || !pt_is_folder(folder->outer.folder))
        return NULL;
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    PT_TRY(pt_list_run_profiles(&folder->own, &folder->arena, &paths));
    PT_TRY(pt_list_side_files(&folder->own, PT_KEPT_BINARY, &folder->arena, &paths));
    for (size_t i = 0; i < paths.count; i++) {
        pt_string name = pt_string_of(pt_file_name_of(paths.items[i]));
        const char *start =
            pt_consume_prefix(&name, PT_TEMPORARY_PREFIX) ? PT_TEMPORARY_PREFIX : "";
        const char *shared = pt_arena_format(&folder->arena, "%s/%s%s%s", folder->outer.folder,
                                             start, folder->outer.prefix, name.data);
        PT_TRY_ALLOC(shared);
        PT_TRY(pt_link_or_copy(paths.items[i], shared));
    }
    return NULL;
}
