#include "os/output_file.h"

#include "base/path.h"
#include "os/file.h"
#include "os/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_DEPTH_LIMIT = 40 };

typedef struct {
    pt_output_target target; /* first, so that a pointer to it is one to the whole */
    int descriptor;
    char *path;
    char *temporary_path; /* set while the file is waiting to replace `path` */
    bool is_unnamed;      /* it has no name yet, so a kill leaves nothing behind */
    bool is_durable;
} output_file;

static int write_all(pt_output_target *target, const char *data, size_t size) {
    const output_file *file = (output_file *)target;
    while (size) {
        ssize_t written = write(file->descriptor, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

/*
 * ext4 starts writing a file to disk when it is renamed over another, which takes longer than a
 * small merge. Exchanging the names is just as atomic, and leaves the writing for later.
 */
static int replace(const char *replacement, const char *path) {
    if (renameat2(AT_FDCWD, replacement, AT_FDCWD, path, RENAME_EXCHANGE) != 0)
        return rename(replacement, path);
    unlink(replacement);
    return 0;
}

static int move_into_place(pt_output_target *target) {
    output_file *file = (output_file *)target;
    if (!file->temporary_path)
        return 0;
    if (file->is_durable && fsync(file->descriptor) != 0)
        return errno;
    if (file->is_unnamed) {
        char self[32];
        snprintf(self, sizeof self, "/proc/self/fd/%d", file->descriptor);
        if (linkat(AT_FDCWD, self, AT_FDCWD, file->temporary_path, AT_SYMLINK_FOLLOW) != 0)
            return errno;
        file->is_unnamed = false;
    }
    /* Network file systems report a full disk only when the file is closed. */
    int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 || replace(file->temporary_path, file->path) != 0)
        return errno;
    free(file->temporary_path);
    file->temporary_path = NULL;
    return 0;
}

static void release(pt_output_target *target) {
    output_file *file = (output_file *)target;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary_path && !file->is_unnamed)
        unlink(file->temporary_path);
    free(file->temporary_path);
    free(file->path);
    free(file);
}

/* Takes `path` over, which may be NULL for want of memory. NULL if out of memory. */
static output_file *attach_file(pt_output *output, char *path) {
    output_file *file = path ? malloc(sizeof *file) : NULL;
    if (!file) {
        free(path);
        return NULL;
    }
    *file =
        (output_file){{path, write_all, move_into_place, release}, .descriptor = -1, .path = path};
    output->target = &file->target;
    return file;
}

/* The file that `path` finally names, even if that does not exist yet. */
static char *follow_links(const char *path) {
    char *current = strdup(path);
    for (int depth = 0; current && depth < LINK_DEPTH_LIMIT; depth++) {
        char target[PATH_MAX];
        int size = (int)readlink(current, target, sizeof target);
        if (size <= 0)
            break;
        const char *slash = strrchr(current, '/');
        int folder_size = target[0] == '/' || !slash ? 0 : (int)(slash + 1 - current);
        char *next;
        if (asprintf(&next, "%.*s%.*s", folder_size, current, size, target) < 0)
            next = NULL;
        free(current);
        current = next;
    }
    return current;
}

/* Creates the replacement beside `file->path`, since a rename cannot cross file systems. */
static pt_error *open_replacement(output_file *file) {
    static atomic_uint serial;
    int folder_size = (int)pt_folder_of(pt_string_of(file->path)).size;
    char *name;
    PT_TRY_ALLOC(asprintf(&name, "%.*s" PT_TEMPORARY_PREFIX "%d-%u.tmp", folder_size, file->path,
                          getpid(), atomic_fetch_add(&serial, 1)) >= 0);

    /* An unnamed file can be given a name only through /proc. */
    if (access("/proc/self/fd", X_OK) == 0) {
        name[folder_size + 1] = '\0'; /* leaves "FOLDER/." */
        file->descriptor = open(name, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
        name[folder_size + 1] = PT_TEMPORARY_PREFIX[1];
        file->is_unnamed = file->descriptor >= 0;
    }
    if (!file->is_unnamed)
        file->descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (file->descriptor < 0) {
        pt_error *error = pt_error_system(errno, file->path);
        free(name);
        return error;
    }
    file->temporary_path = name;
    return NULL;
}

static pt_error *open_stream(pt_output *output, int descriptor, const char *name) {
    output_file *file = attach_file(output, strdup(name));
    PT_TRY_ALLOC(file);
    file->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    return file->descriptor < 0 ? pt_error_system(errno, name) : NULL;
}

static pt_error *open_path(pt_output *output, const char *path, bool is_durable) {
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return open_stream(output, STDOUT_FILENO, "standard output");
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    bool is_special = exists && !S_ISREG(existing.st_mode);
    output_file *file = attach_file(output, is_special ? strdup(path) : follow_links(path));
    PT_TRY_ALLOC(file);
    if (is_special) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor < 0 ? pt_error_system(errno, path) : NULL;
    }
    file->is_durable = is_durable;
    PT_TRY(open_replacement(file));
    if (exists)
        fchmod(file->descriptor, existing.st_mode & 0777);
    return NULL;
}

static pt_error *free_if_failed(pt_output *output, pt_error *error) {
    if (error)
        pt_output_free(output);
    return error;
}

pt_error *pt_output_open(pt_output *output, const char *path) {
    *output = (pt_output){0};
    return free_if_failed(output, open_path(output, path, false));
}

pt_error *pt_output_open_durable(pt_output *output, const char *path) {
    *output = (pt_output){0};
    return free_if_failed(output, open_path(output, path, true));
}

pt_error *pt_output_open_in(pt_output *output, const char *folder, const char *name) {
    *output = (pt_output){0};
    PT_SCOPED(pt_output_free) pt_output path = {0};
    pt_putf(&path, "%s/%s%c", folder, name, '\0');
    PT_TRY(pt_output_finish(&path));
    char *slash = strrchr(path.data, '/');
    *slash = '\0';
    PT_TRY(pt_make_folders(path.data));
    *slash = '/';
    return pt_output_open(output, path.data);
}

pt_error *pt_output_open_own(pt_output *output, const char *folder, const char *name) {
    *output = (pt_output){0};
    PT_SCOPED(pt_output_free) pt_output path = {0};
    pt_putf(&path, "%s/%s%c", folder, name, '\0');
    PT_TRY(pt_output_finish(&path));
    if (pt_is_link(path.data) && unlink(path.data) != 0 && errno != ENOENT)
        return pt_error_system(errno, path.data);
    return pt_output_open_in(output, folder, name);
}

pt_error *pt_output_open_standard_error(pt_output *output) {
    *output = (pt_output){0};
    return free_if_failed(output, open_stream(output, STDERR_FILENO, "standard error"));
}
