/*
 * Reading files. Nothing is mapped: a mapped file that another process truncates kills its reader.
 * Every error names the file.
 */
#ifndef PT_OS_FILE_H
#define PT_OS_FILE_H

#include "base/arena.h"
#include "base/error.h"
#include "os/system/files.h"

/* The most that is read from a pipe or device, which has no size to check beforehand. */
#define PT_STREAM_LIMIT (UINT64_C(4) << 30)

/* The kernel copies up to four times faster when address and file offset agree modulo this. */
enum { PT_FILE_ALIGNMENT = 4096 };

/* Random access to a file, a drained pipe or memory. Reads are thread-safe. */
typedef struct {
    const char *path; /* borrowed; NULL when closed */
    uint64_t size;
    int descriptor;        /* -1 if the contents are in `memory` */
    const uint8_t *memory; /* all contents, or NULL */
    uint8_t *owned_memory;
} pt_file;

/* The path "-" is standard input. On failure `file` is left closed. */
pt_error *pt_file_open(pt_file *file, const char *path);

/*
 * The same for a file that a running program may be changing. Our runtime locks one byte while it
 * changes a profile's structure, so this takes a shared lock on that byte before it takes the size.
 * It goes on without the lock if there are no locks, or after waiting 3 seconds. Close the file as
 * soon as it is read, since the program may be waiting.
 */
pt_error *pt_file_open_locked(pt_file *file, const char *path);

/* `bytes` must outlive the file. `name` stands for the path in errors. */
pt_file pt_file_of_memory(pt_bytes bytes, const char *name);

/* Safe on a zeroed or closed file. */
void pt_file_close(pt_file *file);

/* Reads exactly `size` bytes. A range past the end is a "truncated" error. */
pt_error *pt_file_read_at(const pt_file *file, uint64_t offset, void *buffer, size_t size);

/* The same into `arena`. The range is checked before anything is allocated. */
pt_error *pt_file_load(const pt_file *file, uint64_t offset, uint64_t size, pt_arena *arena,
                       pt_bytes *bytes);

/* The whole file. A large one is read on `threads` threads; 0 for one per processor. */
pt_error *pt_file_load_all(const pt_file *file, unsigned threads, pt_arena *arena, pt_bytes *bytes);

/* Opens, loads and closes. */
pt_error *pt_read_file(const char *path, pt_arena *arena, pt_bytes *contents);

/* A "truncated" error about `name` unless the range lies within `limit` bytes. */
pt_error *pt_check_range(uint64_t offset, uint64_t size, uint64_t limit, const char *name);

/* `offset` may be PT_IN_TURN. Sets errno on failure. */
bool pt_write_all(int descriptor, const void *data, size_t size, int64_t offset);

/* A file that is gone already is no error. */
pt_error *pt_remove_file(const char *path);

/* In nanoseconds since 1970; 0 if the file does not exist. */
int64_t pt_modification_time(const char *path);

/* Whether `path` leads to a regular file, which unlike a pipe can be read twice. False for "-". */
bool pt_is_regular_file(const char *path);

bool pt_is_link(const char *path);

/* The absolute path without symbolic links, or a copy of `path` if it leads nowhere. */
pt_error *pt_resolve_path(const char *path, pt_arena *arena, const char **real);

/* The same for a path that may not exist yet. `*real` is NULL if a link in it leads nowhere. */
pt_error *pt_resolve_new_path(const char *path, pt_arena *arena, const char **real);

/* Whether the file belongs to this user or to root. */
bool pt_is_owned_by_user(const char *path);

/* Whether both paths lead to one regular file. */
bool pt_same_file(const char *a, const char *b);

/*
 * Copies the start of a file. Leaves `start` zeroed past its end, or throughout if it is
 * unreadable.
 */
pt_bytes pt_peek_file(const char *path, uint8_t *start, size_t size);

#endif
