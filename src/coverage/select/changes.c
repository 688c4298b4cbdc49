/*
 * A diff's paths are relative to a folder that it does not name. If one leads to a file from the
 * project's root or the current folder, it means that file and no other. Failing that, it means
 * every source whose path ends with it.
 */
#include "coverage/select/changes.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "coverage/language.h"
#include "coverage/select/build_folder.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/git.h"

#include <limits.h>
#include <stdio.h>

typedef struct pt_file_identity {
    bool exists;
    uint64_t device, inode;
    const char *place;
} identity;

static identity identify(const char *folder, const char *path) {
    char joined[PT_PATH_LIMIT];
    pt_file_status status;
    int size = snprintf(joined, sizeof joined, "%s%s", pt_is_rooted(path) ? "" : folder, path);
    if (size >= PT_PATH_LIMIT || !pt_stat(joined, &status))
        return (identity){0};
    return (identity){true, status.device, status.inode, NULL};
}

/* `diff -ru old new` and git's other prefixes put one folder in front. NULL if there is none. */
static const char *without_prefix(const pt_changed_file *file) {
    const char *slash = strchr(file->path, '/');
    return slash && !file->had_git_prefix ? slash + 1 : NULL;
}

static pt_error *locate(pt_changes *changes, const pt_changed_file *file, identity *found) {
    const char *const paths[] = {file->path, without_prefix(file)};
    const char *const folders[] = {changes->project->root, changes->project->current_folder};
    for (size_t i = 0; i < 2 * PT_COUNT_OF(paths) && paths[i / 2] && !found->exists; i++) {
        const char *path = paths[i / 2], *folder = pt_is_rooted(path) ? "" : folders[i % 2];
        *found = identify(folder, path);
        if (found->exists)
            PT_TRY_ALLOC(found->place =
                             pt_arena_format(&changes->diff.arena, "%s%s", folder, path));
    }
    return NULL;
}

static uint64_t name_key(const char *path) {
    const char *name = path + pt_folder_of(pt_string_of(path)).size;
    return pt_hash(name, strlen(name));
}

static pt_error *index_files(pt_changes *changes) {
    pt_diff *diff = &changes->diff;
    PT_TRY_ALLOC(changes->found = PT_ARENA_NEW(&diff->arena, identity, diff->files.count));
    for (size_t i = 0; i < diff->files.count; i++) {
        if (diff->files.items[i].is_gone)
            continue;
        PT_TRY(locate(changes, &diff->files.items[i], &changes->found[i]));
        const char *place = changes->found[i].place;
        if (diff->files.items[i].lacks_lines && place && pt_is_folder(place))
            PT_TRY_ALLOC((place = pt_arena_format(&diff->arena, "%s/", place)) &&
                         PT_PUSH(&changes->unseen_folders, place));
        PT_TRY_ALLOC(pt_map_add(&changes->by_name, name_key(diff->files.items[i].path), i));
    }
    return NULL;
}

/* An attribute or a stray byte makes git show no lines of a source. NULL if it shows all. */
static const char *find_binary_source(const pt_diff *diff) {
    for (size_t i = 0; i < diff->files.count; i++)
        if (diff->files.items[i].lacks_lines &&
            pt_language_of(diff->files.items[i].path) != PT_LANGUAGE_OTHER)
            return diff->files.items[i].path;
    return NULL;
}

pt_error *pt_changes_load(pt_changes *changes, const char *diff_path, const pt_project *project) {
    changes->project = project;
    changes->name = strcmp(diff_path, "-") ? diff_path : "standard input";
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes text;
    PT_TRY(pt_read_file(diff_path, &scratch, &text));
    PT_TRY(pt_error_in_file(pt_diff_parse(text, &changes->diff), changes->name));
    const char *binary = find_binary_source(&changes->diff);
    if (binary)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_UNSUPPORTED,
                         "it shows no lines of %s, which it takes for binary; make it with --text",
                         binary),
            changes->name);
    changes->is_empty = !changes->diff.files.count;
    return index_files(changes);
}

/* The sources in a build's folder are generated, unless that is the project's own. */
static pt_error *add_untracked_files(pt_changes *changes) {
    const char *root = changes->project->root;
    size_t root_size = strlen(root);
    PT_TRY(pt_git_untracked_files(root, &changes->untracked));
    changes->knows_untracked = true;
    PT_SCOPED(pt_output_free) pt_output folder = {0};
    pt_string build = {0};
    for (pt_string rest = pt_output_text(&changes->untracked), path;
         pt_split(rest, '\0', &path, &rest);) {
        if (build.size && pt_is_in_folder(path, build))
            continue;
        folder.size = 0;
        pt_putf(&folder, "%s%.*s", root, PT_STRING_ARGS(pt_folder_of(path)));
        PT_TRY(pt_output_finish(&folder));
        size_t size =
            pt_find_build_folder((pt_string){folder.data, folder.size - 1}, root_size).size;
        build = (pt_string){path.data, size ? size + 1 - root_size : 0};
        if (build.size)
            continue;
        changes->is_empty &= pt_language_of(path.data) == PT_LANGUAGE_OTHER;
        PT_TRY(pt_diff_add_new_file(&changes->diff, path));
    }
    return NULL;
}

static pt_error *ask_git(pt_changes *changes, const char *revision, bool as_text) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes text;
    PT_TRY(pt_git_changes_since(changes->project->root, revision, as_text, &scratch, &text));
    pt_diff_free(&changes->diff);
    changes->diff = (pt_diff){0};
    return pt_error_in_file(pt_diff_parse(text, &changes->diff), changes->name);
}

pt_error *pt_changes_since(pt_changes *changes, const char *revision, const pt_project *project) {
    changes->project = project;
    changes->name = "git diff";
    PT_TRY(ask_git(changes, revision, false));
    if (find_binary_source(&changes->diff))
        PT_TRY(ask_git(changes, revision, true));
    changes->is_empty = !changes->diff.files.count;
    PT_TRY(add_untracked_files(changes));
    return index_files(changes);
}

void pt_changes_free(pt_changes *changes) {
    pt_diff_free(&changes->diff);
    PT_VECTOR_FREE(&changes->unseen_folders);
    pt_map_free(&changes->by_name);
    pt_output_free(&changes->untracked);
}

static bool ends_with_path(const char *path, const char *tail) {
    pt_string whole = pt_string_of(path);
    if (!tail || !pt_ends_with(whole, tail))
        return false;
    size_t start = whole.size - strlen(tail);
    return start == 0 || path[start - 1] == '/';
}

static bool is_about(const pt_changes *changes, uint32_t index, const char *source) {
    identity changed = changes->found[index];
    identity actual = identify("", source);
    bool is_same = actual.device == changed.device && actual.inode == changed.inode;
    if (changed.exists && actual.exists &&
        (is_same || pt_project_contains(changes->project, source)))
        return is_same;
    const pt_changed_file *file = &changes->diff.files.items[index];
    return ends_with_path(source, file->path) || ends_with_path(source, without_prefix(file));
}

const pt_changed_file *pt_find_change(const pt_changes *changes, const char *path) {
    const pt_changed_file *best = NULL;
    pt_map_search search = pt_map_find(&changes->by_name, name_key(path));
    for (uint32_t index; pt_map_next(&search, &index);) {
        const pt_changed_file *file = &changes->diff.files.items[index];
        if (is_about(changes, index, path) && (!best || strlen(file->path) > strlen(best->path)))
            best = file;
    }
    return best;
}

bool pt_changes_touch(const pt_changes *changes, const char *path) {
    const pt_changed_file *file = pt_find_change(changes, path);
    return file && pt_adds_lines(file);
}

pt_error *pt_check_lines_are_shown(const pt_changes *changes, const char *path) {
    for (size_t i = 0; i < changes->unseen_folders.count; i++) {
        const char *folder = changes->unseen_folders.items[i];
        if (pt_is_in_folder(pt_string_of(path), pt_string_of(folder)))
            return pt_error_advise(
                pt_error_in_file(
                    pt_error_new(PT_ERROR_INCOMPATIBLE,
                                 "it shows no lines of the changed submodule %s",
                                 pt_relative_path(folder, changes->project->root).data),
                    changes->name),
                "use --since or 'git diff --submodule=diff' with the submodule's history fetched, "
                "or --exclude it");
    }
    return NULL;
}

const char *pt_changed_file_place(const pt_changes *changes, size_t index) {
    return changes->found[index].place;
}

static bool has_line(const pt_source_text *source, uint64_t line, uint32_t hash) {
    return line <= source->line_count &&
           pt_line_hash(pt_source_line(source, (uint32_t)line)) == hash;
}

/* A line that was edited again is still a changed one. Lines that have moved are the wrong ones. */
pt_error *pt_check_new_side(const pt_changes *changes, const pt_source_file *file,
                            const pt_source_text *source, const pt_messenger *messenger) {
    const pt_changed_file *change = pt_find_change(changes, file->local_path);
    uint64_t line = 1;
    for (size_t i = 0; change && i < change->runs.count; line += change->runs.items[i++].count) {
        uint32_t hash = change->runs.items[i].text_hash;
        if (!hash || has_line(source, line, hash))
            continue;
        bool has_moved = change->patch_count > 1 || changes->diff.commit_count > 1;
        for (uint32_t other = 1; other <= source->line_count && !has_moved; other++)
            has_moved = has_line(source, other, hash);
        pt_error *error = pt_error_in_file(
            pt_error_new(PT_ERROR_INCOMPATIBLE,
                         "its new side is not %s as it is now: they differ at line %llu",
                         file->local_path, (unsigned long long)line),
            changes->name);
        return has_moved ? pt_error_advise(error, "--since=REF asks git for the changes to the "
                                                  "very sources that are checked out")
                         : pt_demote_to_warning(messenger, error);
    }
    return NULL;
}
