#include "os/folder.h"

#include "base/path.h"
#include "os/file.h"

#include <errno.h>
#include <inttypes.h>

bool pt_is_folder(const char *path) {
    pt_file_status status;
    return pt_stat(path, &status) && status.kind == PT_NODE_FOLDER;
}

pt_error *pt_make_folders(const char *path) {
    if (pt_is_folder(path))
        return NULL;
    PT_SCOPED(pt_free_pointer) char *prefix = pt_strdup(path);
    PT_TRY_ALLOC(prefix);
    pt_use_forward_slashes(prefix);
    for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        pt_mkdir(prefix, 0777); /* a failure here makes the last step fail too */
        *slash = '/';
    }
    if (pt_mkdir(path, 0777))
        return NULL;
    int error_number = errno;
    return pt_is_folder(path) ? NULL : pt_error_system(error_number, path);
}

pt_error *pt_make_temporary_folder(const char *name, pt_arena *arena, const char **path) {
    PT_SCOPED(pt_free_pointer) char *parent = pt_temporary_folder();
    PT_TRY_ALLOC(parent);
    PT_SCOPED(pt_free_pointer) char *absolute = pt_realpath(parent);
    uint64_t serial;
    if (!absolute || !pt_fill_randomly(&serial, sizeof serial))
        return pt_error_system(errno, parent);
    const char *chosen = pt_arena_format(arena, "%s/%s.%016" PRIx64, absolute, name, serial);
    PT_TRY_ALLOC(chosen);
    if (!pt_mkdir(chosen, 0700))
        return pt_error_system(errno, parent);
    *path = chosen;
    return NULL;
}

pt_error *pt_remove_file_and_empty_folders(const char *path, size_t kept_size) {
    PT_TRY(pt_remove_file(path));
    PT_SCOPED(pt_free_pointer) char *folder = pt_strdup(path);
    PT_TRY_ALLOC(folder);
    for (char *slash; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) > kept_size;) {
        *slash = '\0';
        if (!pt_rmdir(folder))
            break;
    }
    return NULL;
}

typedef struct {
    pt_arena *arena;
    pt_folder_entries *entries;
    const char *folder, *slash;
    bool is_whole;
} listing;

static bool add_entry(void *context, const char *name, pt_node_kind kind) {
    listing *self = context;
    size_t folder_size = strlen(self->folder), name_size = strlen(name);
    char *path = pt_arena_alloc(self->arena, folder_size + name_size + 2);
    if (!path)
        return self->is_whole = false;
    char *end =
        pt_mempcpy(pt_mempcpy(path, self->folder, folder_size), self->slash, strlen(self->slash));
    memcpy(end, name, name_size + 1);
    return self->is_whole = PT_PUSH(self->entries, (pt_folder_entry){path, end, kind});
}

pt_error *pt_read_folder(const char *path, pt_arena *arena, pt_folder_entries *entries) {
    bool has_slash = *path && pt_is_slash(path[strlen(path) - 1]);
    listing self = {arena, entries, path, has_slash ? "" : "/", true};
    if (!pt_list_folder(path, add_entry, &self))
        return pt_error_system(errno, path);
    PT_TRY_ALLOC(self.is_whole);
    return NULL;
}

bool pt_has_link_inside(const char *path) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_folder_entries entries = {0};
    if (pt_is_link(path))
        return true;
    pt_error_free(pt_read_folder(path, &arena, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        const pt_folder_entry *entry = &entries.items[i];
        if (entry->kind == PT_NODE_LINK ||
            (entry->kind == PT_NODE_FOLDER && pt_has_link_inside(entry->path)))
            return true;
    }
    return false;
}

void pt_remove_folder(const char *path) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_folder_entries entries = {0};
    pt_error_free(pt_read_folder(path, &arena, &entries));
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].kind == PT_NODE_FOLDER)
            pt_remove_folder(entries.items[i].path);
        else
            pt_unlink(entries.items[i].path);
    pt_rmdir(path);
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const pt_folder_entry *)a)->name, ((const pt_folder_entry *)b)->name);
}

/* A folder that the walk is in. Links can lead back to one. */
typedef struct open_folder {
    const struct open_folder *parent;
    pt_file_status status;
} open_folder;

static bool is_open_already(const open_folder *folder) {
    for (const open_folder *outer = folder->parent; outer; outer = outer->parent)
        if (outer->status.device == folder->status.device &&
            outer->status.inode == folder->status.inode)
            return true;
    return false;
}

/* Takes `error` over. */
static pt_error *pass_over(pt_error *error, const pt_walk *walk, bool is_top) {
    if (error->code == PT_ERROR_NO_MEMORY)
        return error;
    if (walk->on_unreadable)
        return walk->on_unreadable(walk->context, error);
    if (!walk->skip_unreadable_folders && (is_top || error->error_number != ENOENT))
        return error;
    pt_error_free(error);
    return NULL;
}

static pt_error *walk_folder(const char *path, const pt_walk *walk, const open_folder *parent) {
    open_folder self = {.parent = parent};
    if (walk->follows_links && pt_stat(path, &self.status) && is_open_already(&self))
        return NULL;
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_folder_entries entries = {0};
    pt_error *error = pt_read_folder(path, &arena, &entries);
    if (error)
        return pass_over(error, walk, !parent);
    if (!walk->is_unsorted)
        PT_SORT(&entries, compare_entries);

    for (size_t i = 0; i < entries.count; i++) {
        const pt_folder_entry *entry = &entries.items[i];
        pt_file_status status = {.kind = entry->kind};
        if (entry->kind == PT_NODE_LINK)
            pt_stat(entry->path, &status);
        if (status.kind == PT_NODE_FILE)
            PT_TRY(walk->visit_file(walk->context, entry->path));
        else if (status.kind == PT_NODE_FOLDER &&
                 (entry->kind == PT_NODE_FOLDER || walk->follows_links) &&
                 (!walk->enter_folder ||
                  walk->enter_folder(walk->context, entry->path, entry->name)))
            PT_TRY(walk_folder(entry->path, walk, &self));
    }
    return NULL;
}

pt_error *pt_walk_folder(const char *path, const pt_walk *walk) {
    return walk_folder(path, walk, NULL);
}
