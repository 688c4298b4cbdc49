#include "os/file.h"

#include "base/path.h"
#include "base/vector.h"
#include "os/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { STREAM_CHUNK = 64 << 10, WORTH_ALIGNING = 32 << 10, PIECE_SIZE = 2 << 20 };

static pt_error *drain_stream(pt_file *file, int descriptor, const char *path) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(uint8_t) contents = {0};
    for (;;) {
        if (contents.count >= PT_STREAM_LIMIT - STREAM_CHUNK)
            return pt_error_new(PT_ERROR_LIMIT, "stream is longer than the limit of 4 GiB");
        PT_TRY_ALLOC(PT_RESERVE(&contents, contents.count + STREAM_CHUNK));
        ssize_t got = read(descriptor, contents.items + contents.count, STREAM_CHUNK);
        if (got == 0)
            break;
        if (got > 0)
            contents.count += (size_t)got;
        else if (errno != EINTR)
            return pt_error_system(errno, path);
    }
    *file = pt_file_of_memory((pt_bytes){contents.items, contents.count}, path);
    file->owned_memory = contents.items;
    contents.items = NULL;
    return NULL;
}

/* Polls, because a blocking request would wait for ever for a program that is stopped. */
static void lock_first_byte(int descriptor) {
    enum { PATIENCE = 3000000, FIRST_PAUSE = 100, LONGEST_PAUSE = 20000 }; /* microseconds */
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
    for (long waited = 0, pause = FIRST_PAUSE; waited < PATIENCE; waited += pause) {
        if (fcntl(descriptor, F_OFD_SETLK, &lock) == 0 ||
            (errno != EAGAIN && errno != EACCES && errno != EINTR))
            return;
        pause = PT_MIN(2 * pause, (long)LONGEST_PAUSE);
        nanosleep(&(struct timespec){.tv_nsec = pause * 1000}, NULL);
    }
}

static pt_error *open_file(pt_file *file, const char *path, bool with_lock) {
    *file = (pt_file){0};
    if (strcmp(path, "-") == 0)
        return pt_error_in_file(drain_stream(file, STDIN_FILENO, path), path);

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return pt_error_system(errno, path);
    if (with_lock)
        lock_first_byte(descriptor);
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        *file = (pt_file){.path = path, .size = (uint64_t)status.st_size, .descriptor = descriptor};
        return NULL;
    }
    pt_error *error = drain_stream(file, descriptor, path);
    close(descriptor);
    return pt_error_in_file(error, path);
}

pt_error *pt_file_open(pt_file *file, const char *path) { return open_file(file, path, false); }

pt_error *pt_file_open_locked(pt_file *file, const char *path) {
    return open_file(file, path, true);
}

pt_file pt_file_of_memory(pt_bytes bytes, const char *name) {
    return (pt_file){.path = name, .size = bytes.size, .descriptor = -1, .memory = bytes.data};
}

void pt_file_close(pt_file *file) {
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    free(file->owned_memory);
    *file = (pt_file){0};
}

pt_error *pt_check_range(uint64_t offset, uint64_t size, uint64_t limit, const char *name) {
    if (offset <= limit && size <= limit - offset)
        return NULL;
    pt_error *error = pt_error_new(PT_ERROR_TRUNCATED,
                                   "truncated: has %" PRIu64 " bytes but needs at least %" PRIu64,
                                   limit, pt_saturating_add(offset, size));
    return pt_error_in_file(error, name);
}

pt_error *pt_file_read_at(const pt_file *file, uint64_t offset, void *buffer, size_t size) {
    PT_TRY(pt_check_range(offset, size, file->size, file->path));
    if (file->descriptor < 0) {
        if (size)
            memcpy(buffer, file->memory + offset, size);
        return NULL;
    }
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(file->descriptor, (uint8_t *)buffer + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return pt_error_in_file(
                pt_error_new(PT_ERROR_TRUNCATED, "truncated while it was being read"), file->path);
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return pt_error_system(errno, file->path);
    }
    return NULL;
}

typedef struct {
    const pt_file *file;
    uint64_t offset;
    uint8_t *data;
    size_t size;
} large_read;

static pt_error *read_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    const large_read *job = context;
    size_t start = piece * PIECE_SIZE;
    return pt_file_read_at(job->file, job->offset + start, job->data + start,
                           PT_MIN(job->size - start, (size_t)PIECE_SIZE));
}

static pt_error *load(const pt_file *file, uint64_t offset, uint64_t size, unsigned threads,
                      pt_arena *arena, pt_bytes *bytes) {
    PT_TRY(pt_check_range(offset, size, file->size, file->path));
    size_t slack = size >= WORTH_ALIGNING ? PT_FILE_ALIGNMENT : 0;
    uint8_t *data = size < SIZE_MAX / 2 ? pt_arena_alloc(arena, (size_t)size + slack) : NULL;
    PT_TRY_ALLOC(data);
    if (slack)
        data += ((offset & ~UINT64_C(7)) - (uintptr_t)data) % PT_FILE_ALIGNMENT;
    large_read job = {file, offset, data, (size_t)size};
    PT_TRY(pt_parallel_for(threads, (job.size + PIECE_SIZE - 1) / PIECE_SIZE, read_piece, &job));
    *bytes = (pt_bytes){data, (size_t)size};
    return NULL;
}

pt_error *pt_file_load(const pt_file *file, uint64_t offset, uint64_t size, pt_arena *arena,
                       pt_bytes *bytes) {
    return load(file, offset, size, 1, arena, bytes);
}

pt_error *pt_file_load_all(const pt_file *file, unsigned threads, pt_arena *arena,
                           pt_bytes *bytes) {
    return load(file, 0, file->size, threads, arena, bytes);
}

pt_error *pt_read_file(const char *path, pt_arena *arena, pt_bytes *contents) {
    PT_SCOPED(pt_file_close) pt_file file;
    PT_TRY(pt_file_open(&file, path));
    return pt_file_load(&file, 0, file.size, arena, contents);
}

int64_t pt_modification_time(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    const int64_t second = 1000000000;
    int64_t seconds = PT_MIN(PT_MAX(status.st_mtim.tv_sec, 0), INT64_MAX / second - 1);
    return PT_MAX(seconds * second + status.st_mtim.tv_nsec, 1);
}

static bool find_regular_file(const char *path, struct stat *status) {
    return strcmp(path, "-") != 0 && stat(path, status) == 0 && S_ISREG(status->st_mode);
}

bool pt_is_regular_file(const char *path) { return find_regular_file(path, &(struct stat){0}); }

bool pt_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

pt_error *pt_resolve_path(const char *path, pt_arena *arena, const char **real) {
    PT_SCOPED(pt_free_pointer) char *resolved = realpath(path, NULL);
    PT_TRY_ALLOC((resolved || errno != ENOMEM) &&
                 (*real = pt_arena_string(arena, pt_string_of(resolved ? resolved : path))));
    return NULL;
}

pt_error *pt_resolve_new_path(const char *path, pt_arena *arena, const char **real) {
    *real = NULL;
    for (size_t size = strlen(path);;
         size = PT_MAX(pt_folder_of((pt_string){path, size}).size, 1) - 1) {
        const char *start = size           ? pt_arena_string(arena, (pt_string){path, size})
                            : *path == '/' ? "/"
                                           : ".";
        PT_TRY_ALLOC(start);
        if (access(start, F_OK) == 0) {
            PT_TRY(pt_resolve_path(start, arena, &start));
            PT_TRY_ALLOC(*real = pt_arena_format(arena, "%s%s%s", start,
                                                 size || *path == '/' ? "" : "/", path + size));
            return NULL;
        }
        if (!size || pt_is_link(start))
            return NULL;
    }
}

bool pt_is_owned_by_user(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

bool pt_same_file(const char *a, const char *b) {
    struct stat of_a;
    struct stat of_b;
    return find_regular_file(a, &of_a) && find_regular_file(b, &of_b) &&
           of_a.st_dev == of_b.st_dev && of_a.st_ino == of_b.st_ino;
}

pt_bytes pt_peek_file(const char *path, uint8_t *start, size_t size) {
    memset(start, 0, size);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0) {
        while (read(descriptor, start, size) < 0 && errno == EINTR)
            continue;
        close(descriptor);
    }
    return (pt_bytes){start, size};
}
