/*
 * The file grows by chunks, each mapped separately so that entries never move. No descriptor is
 * kept open, since the program may close it or count on its number.
 */
#include "support/record.h"

#include "support/inlining.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    FIRST_CHUNK_SIZE = 64 << 10, /* a whole number of pages on every system */
    LARGEST_CHUNK_SIZE = 64 << 20,
    CHUNK_LIMIT = 256,
    TEXT_LIMIT = 32 << 10,
};

typedef struct {
    char *data;
    size_t size;
    size_t used;
} chunk;

pt_maps_header *pt_record;

static char path[PATH_MAX];
static chunk chunks[CHUNK_LIMIT];
static size_t chunk_count;
static uint64_t file_size;

/* File calls must neither show in errno nor act on a pending thread cancellation. */
typedef struct {
    int error_number;
    int cancel_state;
} thread_state;

static thread_state save_thread_state(void) {
    thread_state state = {.error_number = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
    return state;
}

static void restore_thread_state(const thread_state *state) {
    pthread_setcancelstate(state->cancel_state, NULL);
    errno = state->error_number;
}

#define KEEP_THREAD_STATE                                                                          \
    __attribute__((cleanup(restore_thread_state), unused)) thread_state kept = save_thread_state()

static int create_file(const char *folder) {
    if (snprintf(path, sizeof path, "%s/%010d.XXXXXX", folder, getpid()) >= (int)sizeof path)
        return -1;
    return mkostemp(path, O_CLOEXEC);
}

/* Claims the disk space now: running out later would raise SIGBUS, and a size limit SIGXFSZ. */
static bool extend_file(int descriptor, uint64_t offset, uint64_t size) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || offset + size > limit.rlim_cur)
        return false;
    int result;
    do
        result = posix_fallocate(descriptor, (off_t)offset, (off_t)size);
    while (result == EINTR);
    return result == 0;
}

/* Closes `descriptor`. */
static bool add_chunk(int descriptor, size_t size) {
    if (descriptor < 0)
        return false;
    void *data = MAP_FAILED;
    if (chunk_count < CHUNK_LIMIT && extend_file(descriptor, file_size, size))
        data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)file_size);
    close(descriptor);
    if (data == MAP_FAILED)
        return false;
    chunks[chunk_count++] = (chunk){.data = data, .size = size};
    file_size += size;
    return true;
}

/* Shows readers everything that has been written so far. */
static void publish(void) {
    const chunk *last = &chunks[chunk_count - 1];
    atomic_thread_fence(memory_order_release);
    pt_record->size = file_size - last->size + last->used;
}

static void start_header(uint64_t now) {
    pt_record->start_ticks = now;
    pt_record->pid = (uint32_t)getpid();
    snprintf(pt_record->program, sizeof pt_record->program, "%s", program_invocation_short_name);
    publish();
    pt_record->magic = PT_MAPS_MAGIC;
}

bool pt_record_open(const char *folder, uint64_t now) {
    KEEP_THREAD_STATE;
    if (!add_chunk(create_file(folder), FIRST_CHUNK_SIZE))
        return false;
    pt_record = (pt_maps_header *)chunks[0].data;
    chunks[0].used = sizeof *pt_record;
    start_header(now);
    return true;
}

static void reset_entry(pt_maps_entry *entry) {
    void *contents = entry + 1;
    if (entry->type == PT_MAPS_SITE) {
        ((pt_maps_site *)contents)->counts = (pt_maps_site_counts){0};
    } else if (entry->type == PT_MAPS_USAGE) {
        memset(&((pt_maps_usage *)contents)->counts, 0, sizeof(pt_maps_usage_counts));
    } else if (entry->type == PT_MAPS_VARIABLE) {
        /* The parent may since have chosen an alias that is not in this copy. */
        ((pt_maps_variable *)contents)->alias = PT_MAPS_NONE;
    } else if (entry->type == PT_MAPS_ROW) {
        pt_maps_row *row = contents;
        *row = (pt_maps_row){.device = row->device};
    } else if (entry->type == PT_MAPS_TIMELINE) {
        pt_maps_timeline *timeline = contents;
        memset(timeline->slices, 0, sizeof timeline->slices);
    } else if (entry->type == PT_MAPS_WASTE_TIMELINE) {
        pt_maps_waste_timeline *timeline = contents;
        memset(timeline->ticks, 0, sizeof timeline->ticks);
    } else if (entry->type == PT_MAPS_EVENT) {
        entry->type = PT_MAPS_PADDING;
    }
}

static bool move_chunk(const chunk *moved, int descriptor, off_t offset) {
    if (pwrite(descriptor, moved->data, moved->used, offset) != (ssize_t)moved->used ||
        mmap(moved->data, moved->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor,
             offset) == MAP_FAILED)
        return false;
    for (size_t at = offset ? 0 : sizeof *pt_record; at < moved->used;) {
        pt_maps_entry *entry = (pt_maps_entry *)(moved->data + at);
        reset_entry(entry);
        at += sizeof *entry + entry->size;
    }
    return true;
}

bool pt_record_separate(const char *folder, uint64_t now) {
    KEEP_THREAD_STATE;
    int descriptor = create_file(folder);
    if (descriptor < 0)
        return false;
    bool moved = extend_file(descriptor, 0, file_size);
    off_t offset = 0;
    for (size_t i = 0; moved && i < chunk_count; offset += (off_t)chunks[i++].size)
        moved = move_chunk(&chunks[i], descriptor, offset);
    close(descriptor);
    if (!moved) {
        unlink(path);
        return false;
    }
    pt_record->flags &= PT_MAPS_UNKNOWN_ENTRIES;
    start_header(now);
    return true;
}

static bool grow(size_t needed) {
    KEEP_THREAD_STATE;
    chunk *last = &chunks[chunk_count - 1];
    size_t size = last->size < LARGEST_CHUNK_SIZE ? 2 * last->size : last->size;
    if (needed > size || !add_chunk(open(path, O_RDWR | O_CLOEXEC), size))
        return false;
    if (last->used < last->size) {
        pt_maps_entry *padding = (pt_maps_entry *)(last->data + last->used);
        padding->size = (uint32_t)(last->size - last->used - sizeof *padding);
        last->used = last->size;
    }
    return true;
}

PT_NOINLINE void *pt_record_add(pt_maps_entry_type type, const void *contents, size_t size,
                                const char *text) {
    size_t text_size = text ? strnlen(text, TEXT_LIMIT) : 0;
    size_t padded = (size + (text ? text_size + 1 : 0) + 7) & ~(size_t)7;
    size_t needed = sizeof(pt_maps_entry) + padded;
    if (needed > chunks[chunk_count - 1].size - chunks[chunk_count - 1].used && !grow(needed))
        return NULL;

    chunk *last = &chunks[chunk_count - 1];
    pt_maps_entry *entry = (pt_maps_entry *)(last->data + last->used);
    *entry = (pt_maps_entry){type, (uint32_t)padded};
    if (contents)
        memcpy(entry + 1, contents, size);
    if (text)
        memcpy((char *)(entry + 1) + size, text, text_size);
    last->used += needed;
    publish();
    return entry + 1;
}
