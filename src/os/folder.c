#include "os/folder.h"

#include "base/arena.h"
#include "base/vector.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name;
    bool is_folder;
} folder_entry;

typedef PT_VECTOR(folder_entry) folder_entries;

bool pt_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int stop_at_link(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)path;
    (void)status;
    (void)place;
    return kind == FTW_SL;
}

bool pt_has_link_inside(const char *path) {
    enum { DESCRIPTOR_LIMIT = 16 };
    return nftw(path, stop_at_link, DESCRIPTOR_LIMIT, FTW_PHYS) > 0;
}

pt_error *pt_make_folders(const char *path) {
    if (pt_is_folder(path))
        return NULL;
    PT_SCOPED(pt_free_pointer) char *prefix = strdup(path);
    PT_TRY_ALLOC(prefix);
    for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(prefix, 0777); /* a failure here makes the last step fail too */
        *slash = '/';
    }
    if (mkdir(path, 0777) == 0)
        return NULL;
    int error_number = errno;
    return pt_is_folder(path) ? NULL : pt_error_system(error_number, path);
}

/* DT_DIR, DT_REG, or another value for entries that the walk passes over. */
pt_error *pt_remove_file_and_empty_folders(const char *path, size_t kept_size) {
    if (unlink(path) != 0 && errno != ENOENT)
        return pt_error_system(errno, path);
    PT_SCOPED(pt_free_pointer) char *folder = strdup(path);
    PT_TRY_ALLOC(folder);
    for (char *slash; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) > kept_size;) {
        *slash = '\0';
        if (rmdir(folder) != 0)
            break;
    }
    return NULL;
}

static unsigned entry_type(DIR *folder, const struct dirent *entry) {
    struct stat status;
    unsigned type = entry->d_type;
    if (type == DT_UNKNOWN &&
        fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    if (type == DT_LNK && fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 &&
        S_ISREG(status.st_mode))
        type = DT_REG;
    return type;
}

static pt_error *read_entries(DIR *folder, const char *path, pt_arena *arena,
                              folder_entries *entries) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            return errno ? pt_error_system(errno, path) : NULL;
        unsigned type = entry_type(folder, entry);
        if ((type != DT_DIR && type != DT_REG) || strcmp(entry->d_name, ".") == 0 ||
            strcmp(entry->d_name, "..") == 0)
            continue;
        const char *name = pt_arena_string(arena, pt_string_of(entry->d_name));
        PT_TRY_ALLOC(name && PT_PUSH(entries, (folder_entry){name, type == DT_DIR}));
    }
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const folder_entry *)a)->name, ((const folder_entry *)b)->name);
}

static pt_error *walk_folder(const char *path, const pt_walk *walk, bool is_top) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) folder_entries entries = {0};
    DIR *folder = opendir(path);
    if (!folder) {
        bool is_skipped =
            walk->skip_unreadable_folders ? errno != ENOMEM : errno == ENOENT && !is_top;
        return is_skipped ? NULL : pt_error_system(errno, path);
    }
    pt_error *error = read_entries(folder, path, &arena, &entries);
    closedir(folder);
    PT_TRY(error);
    PT_SORT(&entries, compare_entries);

    size_t length = strlen(path);
    size_t child_size = length + sizeof((struct dirent *)NULL)->d_name + 1;
    char *child = pt_arena_alloc(&arena, child_size);
    PT_TRY_ALLOC(child);
    for (size_t i = 0; i < entries.count; i++) {
        const folder_entry *entry = &entries.items[i];
        snprintf(child, child_size, "%s%s%s", path, path[length - 1] == '/' ? "" : "/",
                 entry->name);
        if (!entry->is_folder)
            PT_TRY(walk->visit_file(walk->context, child));
        else if (!walk->enter_folder || walk->enter_folder(walk->context, child, entry->name))
            PT_TRY(walk_folder(child, walk, false));
    }
    return NULL;
}

pt_error *pt_walk_folder(const char *path, const pt_walk *walk) {
    return walk_folder(path, walk, true);
}
