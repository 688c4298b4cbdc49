#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FLUSH_SIZE = 128 << 10, /* small enough to stay in the processor's cache */
    FIRST_CAPACITY = 256,
    LINK_DEPTH_LIMIT = 40,
};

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

/* Creates the replacement beside `output->path`, since a rename cannot cross file systems. */
static pt_error *open_replacement(pt_output *output) {
    static atomic_uint serial;
    const char *slash = strrchr(output->path, '/');
    int folder_size = slash ? (int)(slash + 1 - output->path) : 0;
    char *name;
    PT_TRY_ALLOC(asprintf(&name, "%.*s.proftally-%d-%u.tmp", folder_size, output->path, getpid(),
                          atomic_fetch_add(&serial, 1)) >= 0);

    /* An unnamed file can be given a name only through /proc. */
    if (access("/proc/self/fd", X_OK) == 0) {
        name[folder_size + 1] = '\0'; /* leaves "FOLDER/." */
        output->descriptor = open(name, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
        name[folder_size + 1] = 'p';
        output->unnamed = output->descriptor >= 0;
    }
    if (!output->unnamed)
        output->descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (output->descriptor < 0) {
        pt_error *error = pt_error_system(errno, output->path);
        free(name);
        return error;
    }
    output->temporary_path = name;
    return NULL;
}

static pt_error *open_destination(pt_output *output, const char *path) {
    bool standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    struct stat existing;
    bool exists = !standard && stat(path, &existing) == 0;
    if (standard || (exists && !S_ISREG(existing.st_mode))) {
        PT_TRY_ALLOC(output->path = strdup(standard ? "standard output" : path));
        output->descriptor =
            standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
        return output->descriptor < 0 ? pt_error_system(errno, output->path) : NULL;
    }
    PT_TRY_ALLOC(output->path = follow_links(path));
    PT_TRY(open_replacement(output));
    if (exists)
        fchmod(output->descriptor, existing.st_mode & 0777);
    return NULL;
}

pt_error *pt_output_open(pt_output *output, const char *path) {
    *output = (pt_output){.descriptor = -1};
    pt_error *error = open_destination(output, path);
    if (error)
        pt_output_free(output);
    return error;
}

static void write_all(pt_output *output, const char *data, size_t size) {
    output->flushed += size;
    while (size && !output->error_number) {
        ssize_t written = write(output->descriptor, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            output->error_number = errno;
        }
    }
}

void pt_output_flush(pt_output *output) {
    if (!output->path)
        return;
    write_all(output, output->data, output->size);
    output->size = 0;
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

/* Returns 0 or an error number. */
static int move_into_place(pt_output *output) {
    if (output->durable && fsync(output->descriptor) != 0)
        return errno;
    if (output->unnamed) {
        char self[32];
        snprintf(self, sizeof self, "/proc/self/fd/%d", output->descriptor);
        if (linkat(AT_FDCWD, self, AT_FDCWD, output->temporary_path, AT_SYMLINK_FOLLOW) != 0)
            return errno;
        output->unnamed = false;
    }
    /* Network file systems report a full disk only when the file is closed. */
    int closed = close(output->descriptor);
    output->descriptor = -1;
    if (closed != 0 || replace(output->temporary_path, output->path) != 0)
        return errno;
    free(output->temporary_path);
    output->temporary_path = NULL;
    return 0;
}

pt_error *pt_output_finish(pt_output *output) {
    pt_output_flush(output);
    if (!output->error_number && output->temporary_path)
        output->error_number = move_into_place(output);
    if (output->error_number == ENOMEM)
        return pt_error_no_memory();
    return output->error_number ? pt_error_system(output->error_number, output->path) : NULL;
}

void pt_output_free(pt_output *output) {
    if (output->path && output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary_path && !output->unnamed)
        unlink(output->temporary_path);
    free(output->temporary_path);
    free(output->path);
    free(output->data);
    *output = (pt_output){0};
}

bool pt_output_make_room(pt_output *output, size_t size) {
    if (output->capacity >= FLUSH_SIZE)
        pt_output_flush(output);
    if (output->error_number)
        return false;
    if (size < output->capacity - output->size)
        return true;

    size_t capacity = PT_MAX(output->capacity * 2, output->path ? FLUSH_SIZE : FIRST_CAPACITY);
    capacity = PT_MAX(capacity, output->size + size + 1);
    char *data = size < SIZE_MAX / 2 ? realloc(output->data, capacity) : NULL;
    if (!data) {
        output->error_number = ENOMEM;
        return false;
    }
    output->data = data;
    output->capacity = capacity;
    return true;
}

void pt_output_spill(pt_output *output, const void *data, size_t size) {
    if (output->path && size >= FLUSH_SIZE / 4) {
        pt_output_flush(output);
        write_all(output, data, size);
    } else if (pt_output_make_room(output, size)) {
        memcpy(output->data + output->size, data, size);
        output->size += size;
    }
}

char *pt_format_u64(char *at, uint64_t value) {
    size_t length = 1;
    for (uint64_t bound = 10; length < PT_U64_DIGITS && value >= bound; bound *= 10)
        length++;
    char *digit = at + length;
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--digit = (char)('0' + pair % 10);
        *--digit = (char)('0' + pair / 10);
    }
    *--digit = (char)('0' + value % 10);
    if (value >= 10)
        *--digit = (char)('0' + value / 10);
    return at + length;
}

void pt_put_repeated(pt_output *output, char c, size_t count) {
    char *at = pt_output_room(output, count);
    if (!at)
        return;
    memset(at, c, count);
    output->size += count;
}

void pt_put_hex(pt_output *output, pt_bytes bytes) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.size; i++) {
        pt_put_char(output, digits[bytes.data[i] >> 4]);
        pt_put_char(output, digits[bytes.data[i] & 15]);
    }
}

void pt_putf(pt_output *output, const char *format, ...) {
    for (size_t needed = 0; pt_output_room(output, needed);) {
        size_t room = output->capacity - output->size;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(output->data + output->size, room, format, arguments);
        va_end(arguments);
        if (length < 0) {
            output->error_number = errno;
            return;
        }
        if ((size_t)length < room) {
            output->size += (size_t)length;
            return;
        }
        needed = (size_t)length;
    }
}
