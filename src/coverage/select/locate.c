#include "coverage/select/locate.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"

#include <ctype.h>

static uint64_t key_of(pt_string text) { return pt_hash(text.data, text.size); }

/* Windows ignores case, and its programs spell one file in several ways. */
static uint64_t folded_key_of(const char *text) {
    uint64_t key = 0;
    for (; *text; text++)
        key = pt_hash_pair((uint64_t)tolower((uint8_t)*text), key);
    return key;
}

static const char *recall(const pt_path_cache *cache, uint64_t key) {
    uint32_t index;
    return pt_map_get(&cache->index, key, &index) ? cache->values.items[index] : NULL;
}

static pt_error *remember(pt_path_cache *cache, uint64_t key, const char *value) {
    PT_TRY_ALLOC(value && PT_PUSH(&cache->values, value) &&
                 pt_map_add(&cache->index, key, cache->values.count - 1));
    return NULL;
}

/* Replaces `*path` with the first one that was given under `key`. */
static pt_error *take_first_spelling(pt_locator *self, uint64_t key, const char **path) {
    const char *first = recall(&self->spellings, key);
    *path = first ? first : *path;
    return first ? NULL : remember(&self->spellings, key, *path);
}

static pt_error *join(pt_locator *self, const char *folder, const char *path, const char **joined) {
    PT_SCOPED(pt_output_free) pt_output clean = {0};
    pt_put_clean_path(&clean, pt_string_of(folder), pt_string_of(path));
    PT_TRY(pt_output_finish(&clean));
    PT_TRY_ALLOC(*joined = pt_arena_string(&self->arena, pt_output_text(&clean)));
    return NULL;
}

/* Each folder is resolved once, as that takes a system call for every name in its path. */
static pt_error *find_real_path(pt_locator *self, const char *path, const char **real) {
    if (pt_system.is_windows || pt_is_link(path)) /* there it also gives the name its true case */
        return pt_resolve_path(path, &self->arena, real);
    pt_string folder = pt_folder_of(pt_string_of(path));
    const char *real_folder = recall(&self->real_folders, key_of(folder));
    if (!real_folder) {
        const char *copy = pt_arena_string(&self->arena, folder);
        PT_TRY_ALLOC(copy);
        PT_TRY(pt_resolve_path(copy, &self->arena, &real_folder));
        PT_TRY(remember(&self->real_folders, key_of(folder), real_folder));
    }
    return join(self, real_folder, path + folder.size, real);
}

/* A link in the project that leads out of it, as Bazel and Nix make them, keeps its own path. */
static pt_error *follow_links(pt_locator *self, const char **path) {
    const pt_project *project = self->project;
    const char *real = NULL;
    PT_TRY(find_real_path(self, *path, &real));
    if (pt_is_in_folder(pt_string_of(real), pt_string_of(project->real_root)))
        PT_TRY(join(self, project->root, real + strlen(project->real_root), path));
    else if (!pt_project_contains(project, *path))
        *path = real;
    return take_first_spelling(
        self, pt_system.is_windows ? folded_key_of(real) : key_of(pt_string_of(real)), path);
}

/* Sets `*found` if the longest tail of `path` that is a file in the project, or here, exists. */
static pt_error *try_tails(pt_locator *self, const char *path, const char **found) {
    const char *const folders[] = {self->project->current_folder, self->project->root};
    for (const char *tail = path; tail; tail = strchr(tail + 1, '/'))
        for (size_t i = 0; i < PT_COUNT_OF(folders); i++) {
            const char *candidate = NULL;
            PT_TRY(join(self, folders[i], tail + (*tail == '/'), &candidate));
            if (pt_is_regular_file(candidate)) {
                *found = candidate;
                return NULL;
            }
        }
    return NULL;
}

static bool enter_folder(void *context, const char *path, const char *name) {
    (void)context;
    (void)path;
    return name[0] != '.' && strcmp(name, "node_modules") != 0;
}

static pt_error *index_file(void *context, const char *path) {
    pt_locator *self = context;
    const char *clean = NULL;
    PT_TRY(join(self, "", path, &clean));
    return remember(&self->by_name, folded_key_of(pt_file_name_of(clean)), clean);
}

static pt_error *index_project(pt_locator *self) {
    const char *root = self->project->root;
    if (!self->has_walked && pt_is_folder(root))
        PT_TRY(pt_walk_folder(root, &(pt_walk){index_file, enter_folder,
                                               .skip_unreadable_folders = true, .context = self}));
    self->has_walked = true;
    return NULL;
}

/* How many bytes the two share at their ends, in whole names. */
static size_t shared_tail(pt_string a, pt_string b, bool ignores_case) {
    size_t shared = 0;
    for (size_t size = 1; size <= PT_MIN(a.size, b.size); size++) {
        const char *left = a.data + a.size - size, *right = b.data + b.size - size;
        if (ignores_case ? tolower((uint8_t)*left) != tolower((uint8_t)*right) : *left != *right)
            break;
        if ((left == a.data || left[-1] == '/') && (right == b.data || right[-1] == '/'))
            shared = size;
    }
    return shared;
}

/*
 * Sets `*found` if one file of the project ends more like `path` than all others. A Windows path
 * must end with all of that file's path in the project.
 */
static pt_error *search_project(pt_locator *self, const char *path, bool is_windows,
                                const char **found) {
    const char *root = self->project->root;
    PT_TRY(index_project(self));
    size_t best = 0;
    pt_map_search search = pt_map_find(&self->by_name.index, folded_key_of(pt_file_name_of(path)));
    for (uint32_t i; pt_map_next(&search, &i);) {
        pt_string inside = pt_relative_path(self->by_name.values.items[i], root);
        size_t shared = shared_tail(inside, pt_string_of(path), is_windows);
        if (!shared || shared < best || (is_windows && shared < inside.size))
            continue;
        *found = shared > best ? self->by_name.values.items[i] : NULL;
        best = shared;
    }
    return NULL;
}

static pt_error *locate(pt_locator *self, const char *given, const char **path) {
    PT_SCOPED(pt_output_free) pt_output clean = {0};
    if (pt_is_rooted(given))
        pt_put_clean_path(&clean, (pt_string){0}, pt_string_of(given));
    else
        pt_put_portable_path(&clean, pt_string_of(given));
    PT_TRY(pt_output_finish(&clean));
    PT_TRY_ALLOC(*path = pt_arena_string(&self->arena, pt_output_text(&clean)));
    bool is_local = pt_is_rooted(given);
    if (pt_system.is_windows && **path == '/') { /* from another system, or on the current drive */
        const char *here = NULL;
        PT_TRY(join(self, self->project->current_folder, *path, &here));
        *path = pt_project_contains(self->project, here) || pt_is_regular_file(here) ? here : *path;
    }
    if (is_local && pt_is_regular_file(*path) && strncmp(*path, "/proc/", strlen("/proc/")) != 0) {
        self->has_local_source |= pt_project_contains(self->project, *path);
        return follow_links(self, path);
    }
    if (!**path || pt_is_dependency(self->project, *path))
        return NULL;

    const char *found = NULL;
    if (is_local && pt_project_contains(self->project, *path)) {
        PT_TRY(self->ignores_case ? search_project(self, *path, true, &found) : NULL);
        *path = found && pt_strcasecmp(found, *path) == 0 ? found : *path;
        return NULL;
    }
    PT_TRY(try_tails(self, *path, &found));
    if (!found && !is_local)
        PT_TRY(search_project(self, *path, pt_is_windows_path(pt_string_of(*path)), &found));
    if (found) {
        if (is_local)
            PT_TRY_ALLOC(
                PT_PUSH(&self->guesses, (pt_path_guess){*path, self->answers.values.count}));
        *path = found;
        return follow_links(self, path);
    }
    if (pt_is_windows_path(pt_string_of(*path)))
        return take_first_spelling(self, folded_key_of(*path), path);
    bool stays = is_local || strncmp(*path, "../", strlen("../")) == 0;
    return stays ? NULL : join(self, self->project->root, *path, path);
}

pt_error *pt_locate_source(pt_locator *locator, const char *path, const char **found) {
    uint64_t key = key_of(pt_string_of(path));
    pt_error *error = NULL;
    pt_mutex_lock(&locator->lock);
    if (!(*found = recall(&locator->answers, key)) && !(error = locate(locator, path, found)))
        error = remember(&locator->answers, key, *found);
    pt_mutex_unlock(&locator->lock);
    return error;
}

pt_error *pt_list_files_ending(pt_locator *locator, const char *tail, pt_words *paths) {
    PT_TRY(index_project(locator));
    const pt_path_cache *files = &locator->by_name;
    pt_map_search search = pt_map_find(&files->index, folded_key_of(pt_file_name_of(tail)));
    for (uint32_t i; pt_map_next(&search, &i);) {
        pt_string inside = pt_relative_path(files->values.items[i], locator->project->root);
        PT_TRY_ALLOC(shared_tail(inside, pt_string_of(tail), false) < strlen(tail) ||
                     PT_PUSH(paths, inside.data));
    }
    return NULL;
}

bool pt_is_doubtful_guess(const pt_locator *locator, const char *path) {
    for (size_t i = 0; i < locator->guesses.count && locator->has_local_source; i++)
        if (strcmp(locator->answers.values.items[locator->guesses.items[i].answer], path) == 0)
            return true;
    return false;
}

bool pt_withdraw_guesses(pt_locator *locator, const char *path) {
    bool found = false;
    for (size_t i = 0; i < locator->guesses.count && locator->has_local_source; i++) {
        const pt_path_guess *guess = &locator->guesses.items[i];
        const char **answer = &locator->answers.values.items[guess->answer];
        if (strcmp(*answer, path) == 0) {
            *answer = guess->given;
            found = true;
        }
    }
    return found;
}

void pt_locator_free(pt_locator *locator) {
    pt_path_cache *const caches[] = {&locator->answers, &locator->real_folders, &locator->spellings,
                                     &locator->by_name};
    for (size_t i = 0; i < PT_COUNT_OF(caches); i++) {
        pt_map_free(&caches[i]->index);
        PT_VECTOR_FREE(&caches[i]->values);
    }
    PT_VECTOR_FREE(&locator->guesses);
    pt_arena_free(&locator->arena);
}
