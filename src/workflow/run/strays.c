#include "workflow/run/strays.h"

#include "base/messenger.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "coverage/select/build_folder.h"
#include "coverage/select/project.h"
#include "object/object.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/process.h"

#include <limits.h>
#include <stdio.h>

enum {
    SCRIPT_SIZE_LIMIT = 256 << 10,
    SCRIPT_DEPTH_LIMIT = 3, /* a script that a script names, and so on */
    VISIT_LIMIT = 4096,     /* files and folders */
    BASE_LIMIT = 32,
};

/* What ends a path in a shell command, a makefile or a list of folders. */
#define SEPARATORS " \t\r\n;&|<>()[]{}'\"`=:,@"

typedef struct {
    pt_arena *arena;
    pt_words *places;
    pt_words visited;
    pt_words bases; /* folders that the command names, and so may have changed to */
} search;

static pt_string parent_of(pt_string path) {
    pt_string folder = pt_folder_of(path);
    return (pt_string){folder.data, folder.size ? folder.size - 1 : 0};
}

/* The nearest one at or above `absolute`; empty if there is none. */
static pt_string find_build_tree(const char *absolute) {
    return pt_find_build_folder(pt_string_of(absolute), strlen("/"));
}

const char *pt_build_tree_or_binary(const char *binary, pt_arena *arena) {
    pt_string tree = find_build_tree(binary);
    return pt_arena_string(arena, tree.size ? tree : pt_string_of(binary));
}

bool pt_is_linked_binary(const char *path) {
    uint8_t start[PT_OBJECT_MAGIC_SIZE];
    if (!pt_is_regular_file(path) || !pt_looks_like_object(pt_peek_file(path, start, sizeof start)))
        return false;
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_error *error = pt_object_open(&object, path);
    bool is_linked = !error && object.images.count && object.images.items[0].is_linked;
    pt_error_free(error);
    return is_linked;
}

/* Reading these would be slow or have effects, and nobody builds there. */
static bool belongs_to_system(const char *path) {
    static const char *const globs[] = {"/bin/*",  "/sbin/*",    "/lib*/*",     "/dev/*",
                                        "/proc/*", "/sys/*",     "/etc/*",      "/run/*",
                                        "/usr/",   "/usr/bin/*", "/usr/sbin/*", "/usr/lib*/*"};
    static const char *const windows_variables[] = {"SystemRoot", "ProgramFiles",
                                                    "ProgramFiles(x86)"};
    char folder[PT_PATH_LIMIT + 1];
    snprintf(folder, sizeof folder, "%s/", path);
    for (size_t i = 0; pt_system.is_windows && i < PT_COUNT_OF(windows_variables); i++) {
        const char *value = getenv(windows_variables[i]);
        size_t size = value ? strlen(value) : 0;
        if (size && size < strlen(folder) && folder[size] == '/' &&
            pt_same_path((pt_string){folder, size}, pt_string_of(value)))
            return true;
    }
    for (size_t i = 0; i < PT_COUNT_OF(globs); i++)
        if (pt_wildcard_matches(globs[i], folder))
            return true;
    return false;
}

/* Adds the build trees that are in `folder`, and with `takes_binaries` those too. */
static pt_error *add_entries(search *self, pt_string folder, bool takes_binaries) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_folder_entries entries = {0};
    const char *place = pt_arena_format(&arena, "%.*s/", PT_STRING_ARGS(folder));
    PT_TRY_ALLOC(place);
    PT_TRY(pt_demote_to_warning(NULL, pt_read_folder(place, &arena, &entries)));
    for (size_t i = 0; i < entries.count; i++) {
        const pt_folder_entry *entry = &entries.items[i];
        if (entry->name[0] == '.' || (entry->kind == PT_NODE_FILE && !takes_binaries))
            continue;
        PT_SCOPED(pt_free_pointer) char *path = pt_realpath(entry->path);
        if (path && (pt_is_folder(path) ? find_build_tree(path).size == strlen(path)
                                        : takes_binaries && pt_is_linked_binary(path)))
            PT_TRY(pt_add_word(self->places, self->arena, "%s", path));
    }
    return NULL;
}

static pt_error *scan_text(search *self, pt_string text, unsigned depth);

static pt_error *scan_script(search *self, const char *path, unsigned depth) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_file_close) pt_file file = {0};
    pt_bytes text = {0};
    pt_error *error = pt_file_open(&file, path);
    if (!error && file.size <= SCRIPT_SIZE_LIMIT)
        error = pt_file_load_all(&file, 1, &arena, &text);
    pt_error_free(error);
    bool is_text = !error && text.size && !memchr(text.data, '\0', text.size);
    return is_text ? scan_text(self, pt_string_of_bytes(text), depth + 1) : NULL;
}

static pt_error *visit(search *self, const char *name, unsigned depth) {
    PT_SCOPED(pt_free_pointer) char *real = pt_realpath(name);
    if (!real || belongs_to_system(real) || self->visited.count >= VISIT_LIMIT ||
        pt_has_word(&self->visited, real))
        return NULL;
    PT_TRY(pt_add_word(&self->visited, self->arena, "%s", real));
    const char *path = self->visited.items[self->visited.count - 1];
    pt_string tree = find_build_tree(path);
    if (tree.size)
        PT_TRY(pt_add_word(self->places, self->arena, "%.*s", PT_STRING_ARGS(tree)));

    if (pt_is_folder(path)) {
        if (self->bases.count < BASE_LIMIT)
            PT_TRY_ALLOC(PT_PUSH(&self->bases, path));
        /* Another kind of folder may be as large as a home folder, so it is not searched deeply. */
        if (tree.size)
            return NULL;
        PT_TRY(add_entries(self, pt_string_of(path), true));
        const char *makefile = pt_arena_format(self->arena, "%s/Makefile", path);
        PT_TRY_ALLOC(makefile);
        return visit(self, makefile, depth);
    }
    if (pt_is_linked_binary(path)) /* its libraries are often beside it */
        return add_entries(self, parent_of(pt_string_of(path)), true);
    bool is_script = depth < SCRIPT_DEPTH_LIMIT && pt_is_regular_file(path);
    return is_script ? scan_script(self, path, depth) : NULL;
}

static const char *find_slash(pt_string word) {
    for (size_t i = 0; i < word.size; i++)
        if (pt_is_slash(word.data[i]))
            return word.data + i;
    return NULL;
}

/* On Windows a command may leave out a program's suffix. */
static pt_error *visit_name(search *self, const char *name, unsigned depth) {
    const char *program = pt_system.is_windows ? pt_find_here(name, self->arena) : NULL;
    return visit(self, program ? program : name, depth);
}

static pt_error *visit_word(search *self, pt_string word, unsigned depth) {
    char path[PT_PATH_LIMIT];
    if (!word.size || word.size >= sizeof path)
        return NULL;
    /* The name of a variable may stand for the folder that the next word is in. */
    const char *slash = find_slash(word);
    bool is_variable = word.data[0] == '$' || (pt_system.is_windows && word.data[0] == '%');
    snprintf(path, sizeof path, "%.*s", (int)(slash ? (size_t)(slash - word.data) : word.size),
             word.data);
    char *name = path + is_variable;
    name[strcspn(name, "%")] = '\0';
    const char *value = getenv(name);
    PT_TRY(value && pt_is_rooted(value) ? visit(self, value, depth) : NULL);

    /* As in -C/x or $top/x: what comes before the slash may be no folder's name. */
    if (slash && (word.data[0] == '-' || is_variable)) {
        const char *start = is_variable ? slash + 1 : word.data + 2;
        word = (pt_string){start, word.size - (size_t)(start - word.data)};
    }
    snprintf(path, sizeof path, "%.*s", PT_STRING_ARGS(word));
    PT_TRY(visit_name(self, path, depth));
    for (size_t i = 0; slash && word.size && i < self->bases.count; i++) {
        snprintf(path, sizeof path, "%s/%.*s", self->bases.items[i], PT_STRING_ARGS(word));
        PT_TRY(visit_name(self, path, depth));
    }
    return NULL;
}

/* Whether `at` ends the word that starts at `word`. The colon of a drive does not. */
static bool ends_word(const char *word, const char *at, const char *separators) {
    bool has_drive =
        pt_system.is_windows && *at == ':' && (at == word + 1 || (at == word + 3 && *word == '-'));
    return strchr(separators, *at) && !has_drive;
}

static pt_error *scan_text(search *self, pt_string text, unsigned depth) {
    const char *end = text.data + text.size;
    const char *word = text.data;
    for (const char *at = word; at <= end; at++) {
        if (at < end && !ends_word(word, at, SEPARATORS))
            continue;
        PT_TRY(visit_word(self, (pt_string){word, (size_t)(at - word)}, depth));
        word = at + 1;
        /* A quoted path may have spaces. */
        const char *close = at < end && (*at == '"' || *at == '\'')
                                ? memchr(word, *at, PT_MIN((size_t)(end - word), PT_PATH_LIMIT))
                                : NULL;
        if (close)
            PT_TRY(visit_word(self, (pt_string){word, (size_t)(close - word)}, depth));
    }
    return NULL;
}

/* A word of the command, or a variable: a path, a list such as NAME=PATH:PATH, or a script. */
static pt_error *scan_argument(search *self, const char *text, unsigned depth) {
    PT_TRY(visit_word(self, pt_string_of(text), depth));
    for (const char *at = text; *at; at += *at != '\0') {
        const char *word = at;
        while (!ends_word(word, at, pt_system.is_windows ? "=:;" : "=:"))
            at++;
        PT_TRY(visit_word(self, (pt_string){word, (size_t)(at - word)}, depth));
    }
    return scan_text(self, pt_string_of(text), depth);
}

static void free_search(search *self) {
    PT_VECTOR_FREE(&self->visited);
    PT_VECTOR_FREE(&self->bases);
}

pt_error *pt_guess_places(const char *const *command, pt_arena *arena, pt_words *places) {
    PT_SCOPED(free_search) search self = {.arena = arena, .places = places};
    const char *program = pt_find_command(command[0], arena);
    PT_TRY(program ? visit(&self, program, 0) : NULL);
    for (const char *const *word = command; *word; word++)
        PT_TRY(scan_argument(&self, *word, 0));
    PT_TRY(visit(&self, ".", 0));
    for (const char *const *variable = pt_environment(); *variable; variable++)
        if (find_slash(
                pt_string_of(*variable))) /* it may name any file, so none is read as a script */
            PT_TRY(scan_argument(&self, *variable, SCRIPT_DEPTH_LIMIT));
    pt_sort_words(places);
    return NULL;
}

pt_error *pt_add_surroundings(pt_arena *arena, pt_words *places) {
    PT_SCOPED(pt_project_free) pt_project project = {0};
    PT_TRY(pt_project_locate(&project, NULL));
    pt_string top = parent_of(pt_string_of(project.real_root));
    if (strcmp(project.root, project.current_folder) != 0)
        PT_TRY(pt_add_word(places, arena, "%.*s", PT_STRING_ARGS(top)));
    search self = {.arena = arena, .places = places};
    PT_TRY(add_entries(&self, top, false));
    return add_entries(&self, parent_of(top), false);
}

pt_error *pt_add_named_build_trees(const char *const *command, pt_arena *arena, pt_words *places) {
    for (; *command; command++) {
        const char *value = strchr(*command, '=');
        PT_SCOPED(pt_free_pointer) char *path = pt_realpath(value ? value + 1 : *command);
        pt_string tree = path ? find_build_tree(path) : (pt_string){0};
        if (tree.size)
            PT_TRY(pt_add_word(places, arena, "%.*s", PT_STRING_ARGS(tree)));
    }
    pt_sort_words(places);
    return NULL;
}
