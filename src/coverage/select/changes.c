/*
 * A diff's paths are relative to a folder that it does not name. If one leads to a file from the
 * project's root or the current folder, it means that file and no other. Failing that, it means
 * every source whose path ends with it.
 */
#include "coverage/select/changes.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct pt_file_identity {
    bool exists;
    dev_t device;
    ino_t inode;
} identity;

static identity identify(const char *folder, const char *path) {
    char joined[PATH_MAX];
    struct stat status;
    int size = snprintf(joined, sizeof joined, "%s%s", path[0] == '/' ? "" : folder, path);
    if (size >= PATH_MAX || stat(joined, &status) != 0)
        return (identity){0};
    return (identity){true, status.st_dev, status.st_ino};
}

/* `diff -ru old new` and git's other prefixes put one folder in front. NULL if there is none. */
static const char *without_prefix(const pt_changed_file *file) {
    const char *slash = strchr(file->path, '/');
    return slash && !file->had_git_prefix ? slash + 1 : NULL;
}

static identity locate(const pt_project *project, const pt_changed_file *file) {
    const char *const paths[] = {file->path, without_prefix(file)};
    identity found = {0};
    for (size_t i = 0; i < PT_COUNT_OF(paths) && paths[i] && !found.exists; i++) {
        found = identify(project->root, paths[i]);
        if (!found.exists)
            found = identify(project->current_folder, paths[i]);
    }
    return found;
}

static uint64_t name_key(const char *path) {
    const char *name = path + pt_folder_of(pt_string_of(path)).size;
    return pt_hash(name, strlen(name));
}

pt_error *pt_changes_load(pt_changes *changes, const char *diff_path, const pt_project *project) {
    changes->project = project;
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes text;
    PT_TRY(pt_read_file(diff_path, &scratch, &text));
    pt_diff *diff = &changes->diff;
    PT_TRY(pt_error_in_file(pt_diff_parse(text, diff),
                            strcmp(diff_path, "-") ? diff_path : "standard input"));
    PT_TRY_ALLOC(changes->found = PT_ARENA_NEW(&diff->arena, identity, diff->files.count));
    for (size_t i = 0; i < diff->files.count; i++) {
        changes->found[i] = locate(project, &diff->files.items[i]);
        PT_TRY_ALLOC(pt_map_add(&changes->by_name, name_key(diff->files.items[i].path), i));
    }
    return NULL;
}

void pt_changes_free(pt_changes *changes) {
    pt_diff_free(&changes->diff);
    pt_map_free(&changes->by_name);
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

bool pt_changes_touch(const pt_changes *changes, const pt_source_file *file) {
    pt_map_search search = pt_map_find(&changes->by_name, name_key(file->local_path));
    for (uint32_t index; pt_map_next(&search, &index);)
        if (is_about(changes, index, file->local_path))
            return true;
    return false;
}

void pt_exclude_unchanged_lines(const pt_changes *changes, const pt_source_file *file,
                                uint8_t *flags) {
    memset(flags + 1, PT_EXCLUDE_LINE, file->last_line);
    pt_map_search search = pt_map_find(&changes->by_name, name_key(file->local_path));
    for (uint32_t index; pt_map_next(&search, &index);) {
        if (!is_about(changes, index, file->local_path))
            continue;
        const pt_changed_file *changed = &changes->diff.files.items[index];
        for (size_t i = 0; i < changed->range_count; i++) {
            pt_line_range range = changes->diff.ranges.items[changed->first_range + i];
            if (range.first <= file->last_line)
                memset(flags + range.first, 0,
                       PT_MIN(range.last, file->last_line) - range.first + 1);
        }
    }
}
