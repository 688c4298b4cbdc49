#include "os/file.h"

#include "base/path.h"
#include "base/vector.h"
#include "os/parallel.h"

#include <errno.h>
#include <inttypes.h>

enum { STREAM_CHUNK = 64 << 10, WORTH_ALIGNING = 32 << 10, PIECE_SIZE = 2 << 20 };

static pt_error *drain_stream(pt_file *file, int descriptor, const char *path) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(uint8_t) contents = {0};
    for (;;) {
        if (contents.count >= PT_STREAM_LIMIT - STREAM_CHUNK)
            return pt_error_new(PT_ERROR_LIMIT, "stream is longer than the limit of 4 GiB");
        PT_TRY_ALLOC(PT_RESERVE(&contents, contents.count + STREAM_CHUNK));
        int64_t got =
            pt_read_some(descriptor, contents.items + contents.count, STREAM_CHUNK, PT_IN_TURN);
        if (got == 0)
            break;
        if (got < 0)
            return pt_error_system(errno, path);
        contents.count += (size_t)got;
    }
    *file = pt_file_of_memory((pt_bytes){contents.items, contents.count}, path);
    file->owned_memory = contents.items;
    contents.items = NULL;
    return NULL;
}

/* Polls, because a blocking request would wait for ever for a program that is stopped. */
static void lock_profile(int descriptor) {
    enum { PATIENCE = 3000000, FIRST_PAUSE = 100, LONGEST_PAUSE = 20000 }; /* microseconds */
    for (unsigned waited = 0, pause = FIRST_PAUSE; waited < PATIENCE; waited += pause) {
        if (pt_try_profile_lock(descriptor) || errno != EWOULDBLOCK)
            return;
        pause = PT_MIN(2 * pause, (unsigned)LONGEST_PAUSE);
        pt_sleep_microseconds(pause);
    }
}

static pt_error *open_file(pt_file *file, const char *path, bool with_lock) {
    *file = (pt_file){0};
    if (strcmp(path, "-") == 0)
        return pt_error_in_file(drain_stream(file, pt_descriptor_of(PT_STANDARD_INPUT), path),
                                path);

    int descriptor = pt_open(path, PT_OPEN_READ);
    if (descriptor < 0)
        return pt_error_system(errno, path);
    if (with_lock)
        lock_profile(descriptor);
    pt_file_status status;
    if (pt_fstat(descriptor, &status) && status.kind == PT_NODE_FILE) {
        *file = (pt_file){.path = path, .size = status.size, .descriptor = descriptor};
        return NULL;
    }
    pt_error *error = drain_stream(file, descriptor, path);
    pt_close(descriptor);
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
        pt_close(file->descriptor);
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
        int64_t got = pt_read_some(file->descriptor, (uint8_t *)buffer + done, size - done,
                                   (int64_t)(offset + done));
        if (got == 0)
            return pt_error_in_file(
                pt_error_new(PT_ERROR_TRUNCATED, "truncated while it was being read"), file->path);
        if (got < 0)
            return pt_error_system(errno, file->path);
        done += (size_t)got;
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

bool pt_write_all(int descriptor, const void *data, size_t size, int64_t offset) {
    for (size_t done = 0; done < size;) {
        int64_t written = pt_write_some(descriptor, (const char *)data + done, size - done,
                                        offset == PT_IN_TURN ? offset : offset + (int64_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

pt_error *pt_remove_file(const char *path) {
    return pt_unlink(path) || errno == ENOENT ? NULL : pt_error_system(errno, path);
}

int64_t pt_modification_time(const char *path) {
    pt_file_status status;
    pt_stat(path, &status);
    return status.modified;
}

static bool find_regular_file(const char *path, pt_file_status *status) {
    return strcmp(path, "-") != 0 && pt_stat(path, status) && status->kind == PT_NODE_FILE;
}

bool pt_is_regular_file(const char *path) { return find_regular_file(path, &(pt_file_status){0}); }

bool pt_is_link(const char *path) {
    pt_file_status status;
    return pt_lstat(path, &status) && status.kind == PT_NODE_LINK;
}

pt_error *pt_resolve_path(const char *path, pt_arena *arena, const char **real) {
    PT_SCOPED(pt_free_pointer) char *resolved = pt_realpath(path);
    PT_TRY_ALLOC((resolved || errno != ENOMEM) &&
                 (*real = pt_arena_string(arena, pt_string_of(resolved ? resolved : path))));
    return NULL;
}

pt_error *pt_resolve_new_path(const char *path, pt_arena *arena, const char **real) {
    *real = NULL;
    size_t root_size = pt_root_size(pt_string_of(path));
    for (size_t size = strlen(path);;) {
        const char *start = size ? pt_arena_string(arena, (pt_string){path, size}) : ".";
        PT_TRY_ALLOC(start);
        if (pt_exists(start)) {
            PT_TRY(pt_resolve_path(start, arena, &start));
            char *joined = pt_arena_format(arena, "%s%s%s", start, size ? "" : "/", path + size);
            PT_TRY_ALLOC(*real = joined);
            pt_use_forward_slashes(joined);
            return NULL;
        }
        if (size <= root_size || pt_is_link(start))
            return NULL;
        size = PT_MAX(pt_folder_of((pt_string){path, size}).size, root_size + 1) - 1;
    }
}

bool pt_is_owned_by_user(const char *path) { return pt_owner_of(path) != PT_OWNER_OTHER; }

bool pt_same_file(const char *a, const char *b) {
    pt_file_status of_a;
    pt_file_status of_b;
    return find_regular_file(a, &of_a) && find_regular_file(b, &of_b) &&
           of_a.device == of_b.device && of_a.inode == of_b.inode;
}

pt_bytes pt_peek_file(const char *path, uint8_t *start, size_t size) {
    memset(start, 0, size);
    PT_SCOPED(pt_close_descriptor) int descriptor = pt_open(path, PT_OPEN_PEEK);
    if (descriptor >= 0)
        pt_read_some(descriptor, start, size, PT_IN_TURN);
    return (pt_bytes){start, size};
}
