#include "hosted/file/store.h"

#include "core/hash.h"
#include "core/write.h"
#include "hosted/support/memory.h"
#include "hosted/support/text.h"

/* LLVM's runtime sets it to its own name, and tests only that it is set. Ours says which file. */
#define RUN_VARIABLE "__LLVM_PROFILE_RT_INIT_ONCE"

enum { PATIENCE = 3000, LITTLE_PATIENCE = 20, MOST_ATTEMPTS = 1000 };

/* The file was changed under us, or by us, and is to be opened anew. */
enum { TRY_AGAIN = EAGAIN };

/* For a second name. The lock guards it. */
PT_LARGE static char other_path[PT_PATH_SIZE];

/* ---- Who uses a segment ---- */

static bool is_marked(const pt_store *store, const pt_segment *segment) {
    return pt_os_has_mark(store->file, pt_mark_of(segment), 1);
}

/* With no mark to be seen, whether the kernel thereby vouches that nobody has the mapping. */
static bool mark_would_show(const pt_store *store, const pt_segment *segment) {
    return store->marks_last && segment->tag.lease.flags & PT_LEASE_MARK_LASTS;
}

static bool lease_has_ended(const pt_store *store, const pt_segment *segment) {
    const pt_lease *lease = &segment->tag.lease;
    if (lease->flags & PT_LEASE_SHARED && !mark_would_show(store, segment)) {
        const char *path = pt_path_in_use(store->destination);
        return pt_os_fate_of(&lease->holder, store->self) == PT_PROCESS_ENDED &&
               !pt_os_may_be_mapped(&lease->holder, path + pt_file_name_at(path),
                                    lease->start_time);
    }
    if (!(lease->flags & PT_LEASE_HELD))
        return true;
    pt_process_fate fate = pt_os_fate_of(&lease->holder, store->self);
    if (fate == PT_PROCESS_ENDED)
        return true;
    return mark_would_show(store, segment) && !is_marked(store, segment) &&
           (fate == PT_PROCESS_OUT_OF_SIGHT || pt_os_has_moved_on(&lease->holder));
}

bool pt_segment_is_free(const pt_store *store, const pt_segment *segment) {
    return lease_has_ended(store, segment) && !is_marked(store, segment);
}

bool pt_leases_have_ended(const pt_store *store) {
    for (size_t i = 0; i < store->segment_count; i++)
        if (!lease_has_ended(store, &store->segments[i]))
            return false;
    return true;
}

bool pt_store_is_free(const pt_store *store) {
    return pt_leases_have_ended(store) && !pt_os_has_mark(store->file, 1, 0);
}

pt_lease pt_store_lease(const pt_store *store, uint64_t flags) {
    return (pt_lease){flags | (store->destination->is_remote ? PT_LEASE_REMOTE : 0), *store->self,
                      store->destination->is_pool ? 0 : store->destination->start_time, 0};
}

/* ---- Opening ---- */

static pt_status note_segment(pt_store *store, const pt_segment *segment) {
    size_t size = store->segment_count * sizeof *segment;
    if (size >= sizeof store->first_few) {
        PT_CHECK(pt_make_room(&store->more, size + sizeof *segment));
        if (store->segments == store->first_few)
            memcpy(store->more.begin, store->first_few, size);
        store->segments = (pt_segment *)store->more.begin;
    }
    store->segments[store->segment_count++] = *segment;
    store->end = segment->end;
    return PT_OK;
}

static pt_status read_segments(pt_store *store) {
    pt_segment segment;
    for (;;) {
        PT_CHECK(
            pt_read_segment(store->file, store->info.size, store->end, &segment, &store->after));
        if (store->after != PT_FOUND_SEGMENT)
            break;
        PT_CHECK(note_segment(store, &segment));
    }
    if (store->after != PT_FOUND_END)
        store->end = store->info.size;
    return PT_OK;
}

static void close_file(pt_store *store) {
    if (store->is_locked) /* a mapping or a child may keep the file open */
        pt_os_unlock(store->file);
    if (store->file != PT_NO_FILE)
        pt_os_close(store->file);
    pt_os_release(&store->more);
    *store = (pt_store){.destination = store->destination,
                        .self = store->self,
                        .file = PT_NO_FILE,
                        .segments = store->first_few};
}

void pt_store_close(pt_store *store) {
    if ((store->is_locked || store->destination->is_exclusive) && store->info.is_regular &&
        !store->info.size)
        pt_os_remove(pt_path_in_use(store->destination));
    close_file(store);
}

static pt_status create_file(pt_store *store, const char *path) {
    pt_status status = pt_os_open(path, PT_OPEN_NEW, &store->file);
    if (status != ENOENT)
        return status;
    pt_make_parent_folders(path);
    return pt_os_open(path, PT_OPEN_NEW, &store->file);
}

/* `proftally run` names a list, to learn which binaries ran. A failure only costs it a search. */
static void add_to_binary_list(const pt_binary *binary) {
    const char *list = pt_os_is_privileged() ? NULL : pt_os_variable("PROFTALLY_BINARY_LIST");
    pt_os_file file;
    if (!list || pt_os_locate_binary(binary, other_path) || pt_os_open(list, PT_OPEN_STREAM, &file))
        return;
    pt_os_append(file, other_path, strlen(other_path) + 1);
    pt_os_close(file);
}

/* Some FUSE servers grant a lock to whoever asks. */
static bool lock_lets_others_in(const pt_store *store) {
    pt_os_file again;
    if (pt_os_open(pt_path_in_use(store->destination), PT_OPEN_UPDATE, &again))
        return false;
    pt_file_info first;
    pt_file_info second;
    bool is_granted = !pt_os_describe_file(store->file, &first) &&
                      !pt_os_describe_file(again, &second) &&
                      pt_is_same_file(first.id, second.id) && !pt_os_lock(again, 0);
    if (is_granted)
        pt_os_unlock(again);
    pt_os_close(again);
    return is_granted;
}

/* ENOLCK leaves the file open and read. */
static pt_status open_file(pt_store *store, pt_store_mode mode) {
    pt_destination *destination = store->destination;
    const char *path = pt_path_in_use(destination);
    pt_status status = pt_os_open(path, PT_OPEN_UPDATE, &store->file);
    bool is_new = status == ENOENT && mode == PT_STORE_CREATE;
    if (is_new)
        status = create_file(store, path);
    PT_CHECK(status == EEXIST ? TRY_AGAIN : status);
    if (is_new && destination->binary)
        add_to_binary_list(destination->binary);

    status = pt_os_lock(store->file, destination->is_impatient ? LITTLE_PATIENCE : PATIENCE);
    destination->is_impatient = status == ETIMEDOUT;
    if (!status && destination->is_remote && lock_lets_others_in(store)) {
        pt_os_unlock(store->file);
        status = ENOLCK;
    }
    store->is_locked = !status;
    if (status == ETIMEDOUT)
        return status;
    /* Without locks a file is its creator's alone, as all others keep out of it. */
    destination->is_exclusive |= is_new && status;

    pt_file_info info;
    pt_file_info named;
    PT_CHECK(pt_os_describe_file(store->file, &info));
    if (pt_os_describe_path(path, &named) || !pt_is_same_file(named.id, info.id))
        return TRY_AGAIN; /* it was replaced while we waited */
    if (!info.is_regular)
        return EINVAL;
    store->info = info;
    store->marks_last = store->is_locked && pt_os_marks_last(store->file);
    PT_CHECK(read_segments(store));
    return destination->is_exclusive ? PT_OK : status;
}

/* NAME.EXTENSION gives NAME.PID-N.EXTENSION. */
static pt_status go_aside(pt_store *store, const char *action, pt_status cause) {
    pt_destination *destination = store->destination;
    const char *path = destination->path;
    const char *extension = path + strlen(path);
    for (const char *at = path + pt_file_name_at(path); *at; at++)
        extension = *at == '.' ? at : extension;
    close_file(store);
    pt_status status = EEXIST;
    for (unsigned number = 0; status == EEXIST; number++) {
        PT_CHECK(pt_format_path(other_path, "%.*s.%lu-%u%s", (int)(extension - path), path,
                                (unsigned long)store->self->number, number, extension));
        status = create_file(store, other_path);
    }
    if (status)
        return cause;
    memcpy(destination->aside_path, other_path, strlen(other_path) + 1);
    destination->is_aside = destination->is_exclusive = true;
    destination->is_impatient = false;
    pt_report_fault(destination, action, cause, "the counts go to a file of their own next to it");
    return TRY_AGAIN;
}

/*
 * llvm-profdata reads every file in a folder, so the damaged bytes are kept inside a profile of
 * nothing.
 */
static pt_status move_damaged_bytes(const pt_store *store, const char *from, const char *to) {
    pt_os_file copy;
    PT_CHECK(pt_os_open(to, PT_OPEN_NEW, &copy));
    pt_os_copy_permissions(copy, &store->info);
    pt_status status =
        pt_write_hidden_copy(copy, store->destination->version, store->file, store->info.size);
    pt_os_close(copy);
    status = status ? status : pt_os_remove(from);
    if (status)
        pt_os_remove(to);
    return status;
}

/* The damaged file gets a name that no `*.profraw` matches. */
static pt_status set_aside(pt_store *store) {
    const char *path = pt_path_in_use(store->destination);
    if (!pt_store_is_free(store))
        return go_aside(store, "use", PT_DAMAGED);
    pt_file_info taken;
    PT_CHECK(pt_format_path(other_path, "%s.damaged", path));
    for (unsigned number = 2; !pt_os_describe_path(other_path, &taken); number++)
        PT_CHECK(pt_format_path(other_path, "%s.damaged%u", path, number));
    pt_status status = move_damaged_bytes(store, path, other_path);
    status = status ? pt_os_rename(path, other_path) : PT_OK; /* which needs no room */
    if (status)
        return status == ENOENT ? TRY_AGAIN : go_aside(store, "set aside the damaged", status);
    pt_say("%s is damaged; it was set aside as %s, and a new file takes its place", path,
           other_path);
    return TRY_AGAIN;
}

/* Nobody chooses a pool's name, so a link there is no wish to write elsewhere. */
static pt_status replace_link(pt_store *store) {
    const char *path = store->destination->path;
    if (pt_os_read_link(path, other_path, sizeof other_path))
        return TRY_AGAIN; /* another run has replaced it */
    pt_status status = pt_os_remove(path);
    if (status)
        return status == ENOENT ? TRY_AGAIN : go_aside(store, "replace the link", status);
    pt_say("%s was a link to %s; a new file takes its place", path, other_path);
    return TRY_AGAIN;
}

/* A link at a name without %m is the user's choice, unless it leads to something of value. */
static pt_status follow_link(pt_store *store) {
    char *path = store->destination->path;
    pt_os_file file;
    pt_status status = pt_os_open(path, PT_OPEN_READ, &file);
    if (!status) {
        uint64_t magic = PT_RAW_MAGIC_NATIVE;
        pt_os_read(file, &magic, sizeof magic, 0);
        status = magic == PT_RAW_MAGIC_NATIVE ? PT_OK : EEXIST;
        pt_os_close(file);
    }
    if (status && status != ENOENT)
        return go_aside(store, "write through the link", status);
    PT_CHECK(pt_os_read_link(path, other_path, sizeof other_path));
    size_t at = other_path[0] == '/' ? 0 : pt_file_name_at(path);
    if (at + strlen(other_path) >= PT_PATH_SIZE)
        return ENAMETOOLONG;
    memcpy(path + at, other_path, strlen(other_path) + 1);
    store->destination->name_at = 0;
    store->destination->folder_device = pt_folder_device(store->destination);
    return TRY_AGAIN;
}

/* From another module, from before a fork, or from before exec. */
static bool is_from_this_run(const pt_store *store, const pt_lease *lease) {
    const pt_process_id *self = store->self;
    return lease->holder.program == self->program ||
           (lease->flags & PT_LEASE_HELD && lease->holder.scope == self->scope &&
            lease->holder.number == self->number &&
            lease->start_time == store->destination->start_time);
}

static bool is_from_earlier_run(const pt_store *store) {
    const pt_destination *destination = store->destination;
    const char *running = pt_os_variable(RUN_VARIABLE);
    if (destination->is_pool || destination->is_joined || !store->info.size ||
        (running &&
         (strcmp(running, RUN_VARIABLE) == 0 || strcmp(running, destination->path) == 0)))
        return false;
    for (size_t i = 0; i < store->segment_count; i++)
        if (is_from_this_run(store, &store->segments[i].tag.lease))
            return false;
    return pt_store_is_free(store);
}

/* Without %m, machines that share a folder come to the same name. */
static bool may_be_of_other_machine(const pt_store *store) {
    for (size_t i = 0; !store->destination->is_pool && i < store->segment_count; i++) {
        const pt_lease *lease = &store->segments[i].tag.lease;
        if ((store->destination->is_remote || lease->flags & PT_LEASE_REMOTE) &&
            lease->holder.scope != store->self->scope && !is_from_this_run(store, lease))
            return true;
    }
    return false;
}

/* The old file is never cut short where it can be removed: a reader may have it mapped. */
static pt_status discard_earlier_run(pt_store *store) {
    pt_clear_draft(store, &(const char *){0});
    pt_status status = pt_os_remove(store->destination->path);
    PT_CHECK(status && status != ENOENT ? pt_os_resize(store->file, 0) : PT_OK);
    return TRY_AGAIN;
}

static pt_status try_to_open(pt_store *store, pt_store_mode mode) {
    pt_destination *destination = store->destination;
    pt_status status = open_file(store, mode);
    if ((!status || status == ENOLCK) && is_from_earlier_run(store))
        return discard_earlier_run(store);
    if (mode == PT_STORE_EXISTING || status == TRY_AGAIN || (status && destination->is_aside))
        return status;
    if (status == ELOOP)
        return destination->is_pool ? replace_link(store) : follow_link(store);
    if (status == ETIMEDOUT || status == ENOLCK)
        return go_aside(store, "lock", status);
    if (status)
        return go_aside(store, store->file == PT_NO_FILE ? "write to" : "read", status);
    if (may_be_of_other_machine(store))
        return go_aside(store, "join another machine in", ENOTSUP);
    bool is_damaged = store->after == PT_FOUND_JUNK ||
                      (store->after == PT_FOUND_FOREIGN_PROFILE && destination->is_pool);
    return is_damaged ? set_aside(store) : PT_OK;
}

static pt_status open_until_settled(pt_store *store, pt_store_mode mode, pt_status status) {
    for (unsigned attempt = 0; status == TRY_AGAIN && attempt < MOST_ATTEMPTS; attempt++) {
        close_file(store);
        status = try_to_open(store, mode);
    }
    if (status)
        close_file(store);
    store->destination->is_joined |= !status;
    return status;
}

pt_status pt_store_open(pt_store *store, pt_destination *destination, const pt_process_id *self,
                        pt_store_mode mode) {
    *store = (pt_store){.destination = destination, .self = self, .file = PT_NO_FILE};
    if (!destination->is_pool && !destination->is_joined)
        destination->start_time = pt_os_start_time();
    return open_until_settled(store, mode, TRY_AGAIN);
}

pt_status pt_store_replace(pt_store *store, pt_status cause) {
    return open_until_settled(store, PT_STORE_CREATE,
                              cause == PT_DAMAGED ? set_aside(store)
                                                  : go_aside(store, "read", cause));
}

void pt_start_run(pt_destination *destination, const pt_process_id *self) {
    if (destination->is_pool)
        return;
    if (!destination->is_joined) {
        pt_store store;
        pt_store_open(&store, destination, self, PT_STORE_EXISTING);
        pt_store_close(&store);
    }
    destination->is_joined = true;
    pt_os_add_variable(RUN_VARIABLE, destination->path);
}

/* ---- Changing ---- */

pt_status pt_store_trim(pt_store *store) {
    if (store->info.size > store->end)
        PT_CHECK(pt_os_resize(store->file, store->end));
    store->info.size = store->end;
    return PT_OK;
}

pt_status pt_store_append(pt_store *store, const pt_counts *counts, pt_segment_style style,
                          pt_segment *segment) {
    PT_ASSERT(store->is_locked || store->destination->is_exclusive);
    PT_CHECK(pt_store_trim(store));
    pt_status status = pt_append_segment(store->file, store->end, counts, style, segment);
    status = status ? status : note_segment(store, segment);
    if (status)
        pt_os_resize(store->file, store->end);
    store->info.size = store->end;
    return status;
}

pt_status pt_clear_draft(const pt_store *store, const char **path) {
    const char *named = pt_path_in_use(store->destination);
    size_t name_at = pt_file_name_at(named);
    uint64_t hash = pt_hash_bytes(0, named + name_at, strlen(named + name_at));
    PT_CHECK(
        pt_format_path(other_path, "%.*s.proftally.%lu", (int)name_at, named, (unsigned long)hash));
    pt_os_remove(other_path);
    *path = other_path;
    return PT_OK;
}
