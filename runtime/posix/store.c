#include "posix/store.h"

#include "core/write.h"
#include "posix/guard_variable.h"
#include "posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { TRY_AGAIN = -2, MOST_ATTEMPTS = 1000 };

static uint64_t this_process(void) {
    static pid_t known_pid;
    static uint64_t known;
    if (known_pid == getpid())
        return known;
    known_pid = getpid();

    /* Process ids are reused, so the start time goes in: the 20th field after the name. */
    static char text[1024];
    int descriptor;
    ssize_t size = 0;
    if (pt_open("/proc/self/stat", O_RDONLY, &descriptor) == 0) {
        size = read(descriptor, text, sizeof text - 1);
        close(descriptor);
    }
    text[size > 0 ? size : 0] = '\0';
    const char *field = strrchr(text, ')');
    for (int i = 0; field && i < 20; i++)
        field = strchr(field + 1, ' ');
    known = field ? pt_hash_bytes((uint64_t)known_pid, field + 1, strcspn(field + 1, " "))
                  : pt_hash_word((uint64_t)known_pid, getauxval(AT_RANDOM));
    return known;
}

uint64_t pt_store_owner(const pt_store *store) {
    return store->destination->pooled ? 0 : this_process();
}

static bool note_segment(pt_store *store, const pt_segment *segment) {
    pt_range *memory = &store->segment_memory;
    if ((store->segment_count + 1) * sizeof *segment > memory->size &&
        !pt_grow(memory, 2 * memory->size + 4096))
        return false;
    pt_store_segments(store)[store->segment_count++] = *segment;
    store->end = segment->end;
    return true;
}

static int read_segments(pt_store *store) {
    size_t size = (size_t)store->status.st_size;
    if (store->destination->resume_inode == store->status.st_ino &&
        store->destination->resume_at < size)
        store->end = store->destination->resume_at;
    pt_segment segment;
    pt_found found;
    while ((found = pt_read_segment(store->descriptor, size, store->end, &segment)) ==
           PT_FOUND_SEGMENT)
        if (!note_segment(store, &segment))
            return ENOMEM;
    store->has_other_data = found == PT_FOUND_OTHER_DATA;
    if (store->has_other_data)
        store->end = size;
    return 0;
}

static void close_file(pt_store *store) {
    if (store->descriptor >= 0) {
        pt_unlock(store->descriptor, PT_STRUCTURE_LOCK); /* a child may share the open file */
        close(store->descriptor);
    }
    store->descriptor = -1;
    store->segment_count = store->end = 0;
    store->has_other_data = false;
}

/* The memory for the list of segments is kept for the next use. */
static pt_store *fresh_store(pt_destination *destination) {
    static pt_store store;
    store.destination = destination;
    store.descriptor = -1;
    store.has_no_locks = store.is_new = store.is_aside = false;
    close_file(&store);
    return &store;
}

static int open_existing(pt_store *store) {
    pt_destination *destination = store->destination;
    int error = pt_open(destination->path, O_RDWR | O_NOFOLLOW | O_NONBLOCK, &store->descriptor);
    if (error)
        return error;
    error = pt_lock_structure(store->descriptor, destination->impatient);
    destination->impatient = error == ETIMEDOUT;
    store->has_no_locks = error == ENOLCK;
    if (error && !store->has_no_locks)
        return error;
    if (!pt_is_named(store->descriptor, destination->path))
        return TRY_AGAIN; /* it was replaced while we waited */
    if (fstat(store->descriptor, &store->status) != 0)
        return errno;
    return S_ISREG(store->status.st_mode) ? read_segments(store) : EINVAL;
}

static int start_new_file(pt_store *store, const struct stat *model) {
    char *path = store->destination->path;
    close_file(store);
    int error = pt_draft_create(&store->draft, path, model);
    if (error == ENOENT) {
        pt_make_parent_folders(path);
        error = pt_draft_create(&store->draft, path, model);
    }
    if (error)
        return error;
    store->descriptor = store->draft.descriptor;
    store->is_new = true;
    return fstat(store->descriptor, &store->status) == 0 ? 0 : errno;
}

static int start_file_aside(pt_store *store, const char *action, int cause) {
    store->is_aside = true;
    int error = start_new_file(store, NULL);
    if (!error)
        pt_report_fault(action, store->destination->path, cause,
                        "the counts go to a file of their own next to it");
    return error;
}

/* The damaged file gets a name that no `*.profraw` matches. */
static int set_aside(pt_store *store) {
    static char name[PATH_MAX + 32];
    const char *path = store->destination->path;
    struct stat status;
    snprintf(name, sizeof name, "%s.damaged", path);
    for (unsigned number = 2; lstat(name, &status) == 0; number++)
        snprintf(name, sizeof name, "%s.damaged%u", path, number);
    if (rename(path, name) != 0)
        return errno == ENOENT ? TRY_AGAIN
                               : start_file_aside(store, "set aside the damaged", errno);
    pt_say("%s is damaged; it was set aside as %s, and a new file takes its place", path, name);
    return TRY_AGAIN;
}

/* Without %m a run replaces the file, unless the file is part of this run. */
static bool is_from_earlier_run(const pt_store *store) {
    if (store->destination->pooled || store->destination->joined || !store->status.st_size ||
        pt_run_has_started(store->destination->path) || pt_store_is_in_use(store))
        return false;
    for (size_t i = 0; i < store->segment_count; i++)
        if (pt_store_segments(store)[i].tag.owner == this_process())
            return false;
    return true;
}

/* The old file is never cut short where it can be unlinked: a reader may have it mapped. */
static int discard_earlier_run(pt_store *store) {
    struct stat old = store->status;
    if (unlink(store->destination->path) == 0)
        return start_new_file(store, &old);
    store->segment_count = store->end = 0;
    store->has_other_data = false;
    return pt_store_trim(store);
}

/* A link at a name without %m is the user's choice, unless it leads to something of value. */
static int follow_link(pt_store *store) {
    static char target[PATH_MAX];
    char *path = store->destination->path;
    int descriptor;
    int error = pt_open(path, O_RDONLY | O_NONBLOCK, &descriptor);
    if (!error) {
        uint64_t magic = PT_RAW_MAGIC_NATIVE;
        error = pread(descriptor, &magic, sizeof magic, 0) >= 0 && magic == PT_RAW_MAGIC_NATIVE
                    ? 0
                    : EEXIST;
        close(descriptor);
    }
    if (error && error != ENOENT)
        return start_file_aside(store, "write through the link", error);
    ssize_t size = readlink(path, target, sizeof target);
    size_t at = size > 0 && target[0] == '/' ? 0 : pt_file_name_at(path);
    if (size <= 0 || at + (size_t)size >= PATH_MAX)
        return ELOOP;
    memcpy(path + at, target, (size_t)size);
    path[at + (size_t)size] = '\0';
    store->destination->name_at = 0;
    return TRY_AGAIN;
}

static int open_for_update(pt_store *store) {
    bool pooled = store->destination->pooled;
    int error = open_existing(store);
    if (error == ENOENT)
        return start_new_file(store, NULL);
    if (error == ELOOP)
        return pooled ? set_aside(store) : follow_link(store);
    if (error == ETIMEDOUT || error == EACCES || error == EPERM)
        return start_file_aside(store, error == ETIMEDOUT ? "lock" : "write to", error);
    if (error)
        return error;
    if (is_from_earlier_run(store))
        return discard_earlier_run(store);
    if (store->has_no_locks)
        return start_file_aside(store, "lock", ENOLCK);
    return pooled && (store->has_other_data || !store->segment_count) ? set_aside(store) : 0;
}

/* NAME.EXTENSION gives NAME.PID-N.EXTENSION. */
static int publish_aside(pt_store *store) {
    static char name[PATH_MAX + 32];
    static unsigned serial;
    const char *path = store->destination->path;
    const char *extension = strrchr(path + pt_file_name_at(path), '.');
    extension = extension ? extension : path + strlen(path);
    int error;
    do {
        snprintf(name, sizeof name, "%.*s.%ld-%u%s", (int)(extension - path), path, (long)getpid(),
                 serial++, extension);
        error = pt_draft_publish(&store->draft, name, false);
    } while (error == EEXIST);
    return error;
}

static int publish(pt_store *store) {
    if (store->is_aside)
        return publish_aside(store);
    int error = pt_draft_publish(&store->draft, store->destination->path, false);
    return error == EEXIST ? TRY_AGAIN : error;
}

int pt_store_update(pt_destination *destination, int (*change)(pt_store *, void *), void *context,
                    int *descriptor) {
    int error = TRY_AGAIN;
    for (unsigned attempt = 0; error == TRY_AGAIN && attempt < MOST_ATTEMPTS; attempt++) {
        pt_store *store = fresh_store(destination);
        error = open_for_update(store);
        if (!error)
            error = change(store, context);
        if (error == PT_STORE_DAMAGED) {
            error = set_aside(store);
            error = error ? error : change(store, context);
        }
        if (!error && store->is_new)
            error = publish(store);
        pt_draft_forget(&store->draft);
        if (!error && descriptor) {
            pt_unlock(store->descriptor, PT_STRUCTURE_LOCK);
            *descriptor = store->descriptor;
            store->descriptor = -1;
        }
        close_file(store);
    }
    destination->joined |= !error;
    return error == TRY_AGAIN ? EAGAIN : error;
}

void pt_store_visit(pt_destination *destination, void (*change)(pt_store *, void *),
                    void *context) {
    int error = TRY_AGAIN;
    for (unsigned attempt = 0; error == TRY_AGAIN && attempt < MOST_ATTEMPTS; attempt++) {
        pt_store *store = fresh_store(destination);
        error = open_existing(store);
        if (!error && !store->has_no_locks)
            change(store, context);
        close_file(store);
    }
}

static void remove_if_from_earlier_run(pt_store *store, void *unused) {
    (void)unused;
    if (is_from_earlier_run(store) && unlink(store->destination->path) != 0)
        pt_truncate(store->descriptor, 0);
}

void pt_store_start_run(pt_destination *destination) {
    if (destination->pooled)
        return;
    if (!destination->joined)
        pt_store_visit(destination, remove_if_from_earlier_run, NULL);
    destination->joined = true;
    pt_note_start_of_run(destination->path);
}

int pt_store_trim(pt_store *store) {
    int error =
        (size_t)store->status.st_size > store->end ? pt_truncate(store->descriptor, store->end) : 0;
    store->status.st_size = error ? store->status.st_size : (off_t)store->end;
    return error;
}

int pt_store_append(pt_store *store, const pt_counts *counts, pt_segment_style style,
                    pt_segment *segment) {
    style.owner = pt_store_owner(store);
    int error = pt_store_trim(store);
    if (error)
        return error;
    error = pt_append_segment(store->descriptor, store->end, counts, style, segment);
    if (!error && !note_segment(store, segment))
        error = ENOMEM;
    if (error)
        pt_truncate(store->descriptor, store->end);
    return error;
}
