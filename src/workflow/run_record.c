#include "workflow/run_record.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "coverage/select/project.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "workflow/report.h"
#include "workflow/run/json.h"

#include <errno.h>
#include <stddef.h>

enum { RECORD_VERSION = 1 };

static const struct {
    const char *key;
    size_t offset;
    bool has_globs;
} lists[] = {
    {"searched", offsetof(pt_run_record, searched), false},
    {"places", offsetof(pt_run_record, places), false},
    {"excluded", offsetof(pt_run_record, excluded), true},
    {"tests", offsetof(pt_run_record, tests), true},
    {"selected", offsetof(pt_run_record, selected), true},
    {"unselected", offsetof(pt_run_record, unselected), true},
};

static pt_words *list_of(const pt_run_record *record, size_t index) {
    return (pt_words *)((char *)record + lists[index].offset);
}

void pt_run_record_free(pt_run_record *record) {
    for (size_t i = 0; i < PT_COUNT_OF(lists); i++)
        PT_VECTOR_FREE(list_of(record, i));
    pt_arena_free(&record->arena);
}

pt_error *pt_find_last_run(pt_arena *arena, const char **folder) {
    *folder = PT_DEFAULT_PROFILE_FOLDER;
    if (pt_is_folder(*folder))
        return NULL;
    *folder = NULL;
    PT_SCOPED(pt_project_free) pt_project project = {0};
    PT_TRY(pt_project_locate(&project, NULL));
    size_t shortest = project.root_is_known ? strlen(project.root) : 1;
    for (pt_string above = pt_string_of(project.current_folder); above.size > shortest;) {
        above = pt_folder_of((pt_string){above.data, above.size - 1});
        const char *path =
            pt_arena_format(arena, "%.*s" PT_DEFAULT_PROFILE_FOLDER, PT_STRING_ARGS(above));
        PT_TRY_ALLOC(path);
        /* Outside a checkout the way up may pass /tmp, where anyone can leave one. */
        if (pt_is_folder(path) && (project.root_is_known || pt_owner_of(path) == PT_OWNER_USER)) {
            *folder = path;
            break;
        }
    }
    return NULL;
}

pt_error *pt_run_record_write(const pt_run_files *files, const pt_run_record *record) {
    PT_SCOPED(pt_free_pointer) char *folder = pt_realpath(files->folder);
    if (!folder)
        return pt_error_system(errno, files->folder);
    PT_SCOPED(pt_json_free) cJSON *json = cJSON_CreateObject();
    PT_TRY_ALLOC(cJSON_AddNumberToObject(json, "version", RECORD_VERSION) &&
                 cJSON_AddStringToObject(json, "folder", folder) &&
                 cJSON_AddBoolToObject(json, "exact", record->replaces_places));
    for (size_t i = 0; i < PT_COUNT_OF(lists); i++) {
        const pt_words *words = list_of(record, i);
        cJSON *array = cJSON_AddArrayToObject(json, lists[i].key);
        PT_TRY_ALLOC(array);
        for (size_t j = 0; j < words->count; j++)
            PT_TRY_ALLOC(cJSON_AddItemToArray(array, cJSON_CreateString(words->items[j])));
    }
    PT_SCOPED(pt_free_pointer) char *text = cJSON_Print(json);
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *path = pt_side_file(files, PT_RECORD_FILE, &arena);
    PT_TRY_ALLOC(text && path);
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, path));
    pt_putf(&output, "%s\n", text);
    return pt_output_finish(&output);
}

/* A tree that was moved or copied with the record in it: its top folder then, and now. */
typedef struct {
    pt_string then, now;
} move;

static move find_move(const char *folder_then, const char *folder_now) {
    move tree = {pt_string_of(folder_then), pt_string_of(folder_now)};
    bool shares_names = false;
    for (;; shares_names = true) {
        size_t then = pt_folder_of(tree.then).size;
        size_t now = pt_folder_of(tree.now).size;
        if (!then || !now ||
            !pt_string_equal((pt_string){tree.then.data + then, tree.then.size - then},
                             (pt_string){tree.now.data + now, tree.now.size - now}))
            break;
        tree.then.size = then - 1;
        tree.now.size = now - 1;
    }
    return shares_names && !pt_string_equal(tree.then, tree.now) ? tree : (move){0};
}

/* Sets `*moved` to what `entry` has become, or to NULL if it is not in the tree. */
static pt_error *follow_move(const move *tree, const char *entry, bool is_glob, pt_arena *arena,
                             const char **moved) {
    *moved = NULL;
    if (!tree->then.data)
        return NULL;
    void (*put)(pt_output *, pt_string) = is_glob ? pt_put_glob_literal : pt_put_string;
    PT_SCOPED(pt_output_free) pt_output then = {0};
    PT_SCOPED(pt_output_free) pt_output now = {0};
    put(&then, tree->then);
    put(&now, tree->now);
    PT_TRY_ALLOC(!then.error_number && !now.error_number);
    if ((then.size && strncmp(entry, then.data, then.size) != 0) ||
        (entry[then.size] && entry[then.size] != '/'))
        return NULL;
    PT_TRY_ALLOC(*moved = pt_arena_format(arena, "%.*s%s", PT_STRING_ARGS(pt_output_text(&now)),
                                          entry + then.size));
    return NULL;
}

/* A pipe or a device would never end. */
static bool can_be_searched(const char *path) {
    return path && pt_is_rooted(path) && (pt_is_folder(path) || pt_is_regular_file(path));
}

static pt_error *add_entry(pt_run_record *record, size_t list, const move *tree,
                           const char *entry) {
    pt_words *words = list_of(record, list);
    const char *moved;
    PT_TRY(follow_move(tree, entry, lists[list].has_globs, &record->arena, &moved));
    if (lists[list].has_globs) {
        /* The binaries name the old place, unless --path-equivalence says otherwise. */
        PT_TRY_ALLOC(!moved || PT_PUSH(words, moved));
        return pt_add_word(words, &record->arena, "%s", entry);
    }
    const char *path = can_be_searched(moved) ? moved : entry;
    if (can_be_searched(path))
        return pt_add_word(words, &record->arena, "%s", path);
    record->has_lost_places = true;
    return NULL;
}

pt_error *pt_run_record_parse(pt_bytes text, const char *folder, pt_run_record *record) {
    PT_SCOPED(pt_json_free) cJSON *json = pt_json_parse(text);
    const cJSON *version = pt_json_member(json, "version");
    const char *folder_then = pt_json_text(json, "folder");
    if (cJSON_IsNumber(version) && version->valueint > RECORD_VERSION)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "this record is from a newer proftally");
    if (!cJSON_IsNumber(version) || !folder_then)
        return pt_error_new(PT_ERROR_MALFORMED, "not the record of a run");
    record->replaces_places &= cJSON_IsTrue(pt_json_member(json, "exact"));
    move tree = find_move(folder_then, folder);
    for (size_t i = 0; i < PT_COUNT_OF(lists); i++) {
        const cJSON *array = pt_json_member(json, lists[i].key);
        bool is_valid = cJSON_IsArray(array);
        for (const cJSON *item = is_valid ? array->child : NULL; item; item = item->next) {
            is_valid &= cJSON_IsString(item);
            PT_TRY(is_valid ? add_entry(record, i, &tree, item->valuestring) : NULL);
        }
        if (!is_valid)
            return pt_error_new(PT_ERROR_MALFORMED, "'%s' is not a list of texts", lists[i].key);
    }
    return NULL;
}

/* Whether `path` is one of the `folders`, or lies in one. With `strictly`, only the latter. */
static bool lies_in(const pt_words *folders, const char *path, bool strictly) {
    for (size_t i = 0; i < folders->count; i++) {
        pt_string rest = pt_string_of(path);
        if (pt_consume_prefix(&rest, folders->items[i]) &&
            (rest.size ? rest.data[0] == '/' || pt_ends_with(pt_string_of(folders->items[i]), "/")
                       : !strictly))
            return true;
    }
    return false;
}

/*
 * Decides whether the current folder is searched too, and sees to it that no place is searched
 * twice. Paths below the current folder become relative, for the sake of messages.
 */
static pt_error *settle_places(pt_run_record *record, bool knows_all_places) {
    PT_SCOPED(pt_free_pointer) char *current = pt_realpath(".");
    if (!current)
        return pt_error_system(errno, "the current folder");
    pt_words *searched = &record->searched;
    if (!knows_all_places)
        PT_TRY(pt_add_word(searched, &record->arena, "%s", current));
    pt_sort_words(searched);
    pt_sort_words(&record->places);
    PT_SCOPED(pt_vector_release) pt_words all = *searched;
    *searched = (pt_words){0};
    for (size_t i = 0; i < all.count; i++)
        if (!lies_in(&all, all.items[i], true))
            PT_TRY_ALLOC(PT_PUSH(searched, all.items[i]));

    const char *base = pt_arena_format(&record->arena, "%s/", current);
    PT_TRY_ALLOC(base);
    pt_words *both[] = {searched, &record->places};
    for (size_t i = 0; i < PT_COUNT_OF(both); i++)
        for (const char **path = both[i]->items; path != both[i]->items + both[i]->count; path++)
            *path = strcmp(*path, current) == 0 ? "." : pt_relative_path(*path, base).data;
    return NULL;
}

typedef struct {
    const pt_words *records;
    bool found;
} foreign_search;

/* A profile of the user's, or of a run that has left no record. */
static pt_error *note_foreign_profile(void *context, const char *path) {
    foreign_search *search = context;
    pt_string name = pt_string_of(pt_file_name_of(path));
    bool is_known = !pt_contains(name, pt_string_of(".prof")) || name.data[0] == '.';
    pt_string serial = {name.data, PT_MIN(name.size, PT_SERIAL_SIZE)};
    for (size_t i = 0; !is_known && i < search->records->count; i++)
        is_known = pt_contains(pt_string_of(pt_file_name_of(search->records->items[i])), serial);
    search->found |= !is_known;
    return NULL;
}

static pt_error *parse_files(const pt_words *paths, const char *folder, pt_run_record *record) {
    record->replaces_places = paths->count;
    for (size_t i = 0; i < paths->count; i++) {
        pt_bytes text;
        PT_TRY(pt_read_file(paths->items[i], &record->arena, &text));
        PT_TRY(pt_error_advise(
            pt_error_in_file(pt_run_record_parse(text, folder, record), paths->items[i]),
            "run the command again, or remove that file"));
    }
    return NULL;
}

pt_error *pt_run_record_join(const pt_run_files *files, pt_run_record *record) {
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    PT_TRY(pt_list_side_files(files, PT_RECORD_FILE, &record->arena, &paths));
    return parse_files(&paths, files->folder, record);
}

pt_error *pt_run_record_read_one(const pt_run_files *files, pt_run_record *record) {
    PT_SCOPED(pt_free_pointer) char *folder = pt_realpath(files->folder);
    if (!folder)
        return pt_error_system(errno, files->folder);
    pt_run_files absolute = {folder, files->prefix};
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    PT_TRY(pt_list_side_files(&absolute, PT_RECORD_FILE, &record->arena, &paths));
    if (!paths.count)
        return NULL;
    PT_TRY(parse_files(&paths, folder, record));

    size_t count = record->places.count;
    PT_TRY(pt_list_side_files(&absolute, PT_KEPT_BINARY, &record->arena, &record->places));
    record->has_doctests = record->places.count > count;
    pt_sort_words(&record->selected);
    for (size_t i = 0; i < record->unselected.count; i++)
        if (!pt_has_word(&record->selected, record->unselected.items[i]))
            PT_TRY_ALLOC(PT_PUSH(&record->excluded, record->unselected.items[i]));
    pt_sort_words(&record->excluded);
    pt_sort_words(&record->tests);

    if (*files->prefix)
        return settle_places(record, true);
    foreign_search foreign = {&paths, false};
    PT_TRY(pt_walk_folder(folder, &(pt_walk){note_foreign_profile, .context = &foreign}));
    bool is_complete = !foreign.found && !record->has_lost_places;
    record->replaces_places &= is_complete;
    /* A folder that the user chose may have travelled to where its binaries are now. */
    bool is_default = strcmp(pt_file_name_of(folder), PT_DEFAULT_PROFILE_FOLDER) == 0;
    return settle_places(record, record->replaces_places || (is_default && is_complete));
}

pt_error *pt_run_record_read(const char *folder, pt_run_record *record) {
    return pt_run_record_read_one(&(pt_run_files){folder, ""}, record);
}

/* Steps over a "disambiguator" of Rust's v0 mangling, which is optional. */
static void skip_disambiguator(pt_string *name) {
    pt_string number;
    if (pt_consume_prefix(name, "s"))
        pt_split(*name, '_', &number, name);
}

/* A v0 name starts with the path to the item's definition, and that with the crate. */
bool pt_is_doctest_function(pt_string name) {
    if (!pt_consume_prefix(&name, "_R"))
        return false;
    for (;;) {
        if (pt_consume_prefix(&name, "M") || pt_consume_prefix(&name, "X")) /* an impl */
            skip_disambiguator(&name);
        else if (name.size >= 2 && name.data[0] == 'N') /* a nested item, and its namespace */
            name = (pt_string){name.data + 2, name.size - 2};
        else if (!pt_consume_prefix(&name, "I")) /* an instance of something generic */
            break;
    }
    if (!pt_consume_prefix(&name, "C"))
        return false;
    skip_disambiguator(&name);
    return pt_consume_prefix(&name, "8rust_out") || pt_consume_prefix(&name, "19doctest_bundle_") ||
           pt_consume_prefix(&name, "19doctest_runner_");
}
