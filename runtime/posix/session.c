#include "posix/session.h"

#include "posix/fold.h"
#include "posix/hooks.h"
#include "posix/self.h"
#include "posix/store.h"
#include "posix/stream.h"
#include "posix/system.h"
#include "posix/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Past either of these, further threads count in memory. The kernel keeps file locks in a list. */
#define MOST_THREADS_IN_FILE 1024
#define MOST_BYTES_FOR_THREADS ((size_t)1 << 30)

static struct {
    bool prepared;
    bool started;
    bool paused;
    bool finished;
    bool in_child;
    pid_t process;
    struct stat root; /* to notice a chroot */

    pt_lane sections; /* the first lane */
    pt_lane *idle_lanes;
    size_t lane_count;
    pt_counts written; /* this process's counts since the last reset that are below a floor */

    pt_destination *destination; /* NULL until a name is needed */
    bool is_special;
    bool cannot_map;
    bool has_written; /* to this destination */
    FILE *file_object;
    bool merges_file_object;
} session;

#define FOR_EACH_LANE(lane) for (pt_lane *lane = &session.sections; lane; (lane) = (lane)->next)

bool pt_session_prepare(void) {
    if (!session.prepared && !session.process) {
        session.process = getpid();
        session.prepared = pt_prepare_self();
        session.sections =
            (pt_lane){.live = pt_self.sections, .mappable = pt_self.sections_are_mappable};
        if (session.prepared)
            pt_enable_hooks();
    }
    return session.prepared;
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0];
}

static int expand(pt_destination *destination, const char *pattern) {
    return pt_expand_pattern(destination, pattern, pt_self.sections.identity,
                             pt_self.image.build_id);
}

/* Changes the destination, unless the pattern gives the same one. The old one stays valid. */
static bool choose_destination(const char *pattern) {
    static pt_destination destinations[2];
    pt_destination *next = &destinations[session.destination == destinations];
    int error = expand(next, pattern);
    if (error) {
        pt_say("%s; the profile goes to " PT_DEFAULT_PATTERN,
               error == ENOENT ? "the file name has %t, but TMPDIR is not set"
                               : "the file name is too long");
        expand(next, PT_DEFAULT_PATTERN);
    }
    if (session.destination && strcmp(session.destination->path, next->path) == 0)
        return false;
    session.destination = next;
    session.is_special = pt_is_special_file(next->path);
    session.cannot_map = session.has_written = false;
    if (is_set("LLVM_PROFILE_VERBOSE"))
        pt_say("the profile goes to %s", next->path);
    return true;
}

pt_destination *pt_session_destination(void) {
    if (!session.destination)
        choose_destination(pt_usual_pattern());
    return session.destination;
}

bool pt_session_is_in_child(void) { return session.in_child; }

static bool should_map(void) {
    return session.started && !session.paused && !session.finished && !session.file_object &&
           !session.is_special && !session.cannot_map;
}

/* Puts a lane in the file if it can be there, and otherwise in memory. */
static void settle(pt_lane *lane, pt_lane_move move) {
    if (lane->mappable && should_map()) {
        int error = pt_lane_move_to_file(lane, session.destination, move);
        if (!error)
            return;
        session.cannot_map = true;
        pt_report_fault(
            "keep counts in", session.destination->path, error,
            "they stay in memory, and are lost unless writing at a clean exit succeeds");
    }
    pt_lane_move_to_memory(lane, move);
}

/* The sections' lane always counts. A vacant one of a thread waits until it is taken. */
static void settle_all(pt_lane_move move) {
    session.cannot_map |= is_set("LLVM_PROFILE_NO_MMAP");
    FOR_EACH_LANE(lane) {
        if (lane->state != PT_LANE_VACANT)
            settle(lane, move);
    }
    if (session.destination && !session.is_special && !session.file_object)
        pt_store_start_run(session.destination);
}

static void vacate_all(void) {
    FOR_EACH_LANE(lane) { pt_lane_vacate(lane); }
}

static void keep_lanes(void) {}

static void tidy(pt_destination *destination, bool drop_if_blank, void (*let_go)(void)) {
    if (destination->joined)
        pt_tidy_file(destination,
                     (pt_tidying){&pt_self.sections, &pt_self.with_sites, drop_if_blank, let_go});
}

void pt_session_start(void) {
    if (session.started)
        return;
    session.started = true;
    pt_session_destination();
    stat("/", &session.root);
    settle_all(PT_KEEP_COUNTS);
    if (session.sections.mappable)
        return;
    if (pt_threads_count_privately())
        pt_give_thread_a_lane();
    else if (should_map())
        pt_say("the link left the counters of %s on pages with other data, so only a clean exit "
               "writes them; compiling with `proftally flags --compile` makes them crash-proof",
               pt_self.image.is_program ? "this program" : pt_self.image.path);
}

/* As in LLVM's runtime, a new destination gets all counts since the last reset. */
static void leave_destination(pt_destination *old, bool had_written) {
    settle_all(PT_KEEP_COUNTS);
    pt_counts_add_live(&session.sections.live, &session.written);
    pt_counts_free(&session.written);
    if (old)
        tidy(old, !had_written, keep_lanes);
}

void pt_session_set_pattern(const char *pattern) {
    pt_destination *old = session.destination;
    bool had_written = session.has_written;
    if (choose_destination(pattern && pattern[0] ? pattern : pt_usual_pattern()) &&
        session.prepared && !session.file_object)
        leave_destination(old, had_written);
}

void pt_session_set_file_object(FILE *file, bool merge) {
    pt_destination *old = session.file_object ? NULL : pt_session_destination();
    bool changed = file != session.file_object;
    bool had_written = session.has_written;
    session.file_object = file;
    session.merges_file_object = merge;
    session.has_written &= !changed;
    if (changed)
        leave_destination(old, had_written);
}

/* The program, or whoever collects its profiles, may have removed or renamed the file. */
static void follow_destination(void) {
    struct stat now;
    if (!should_map())
        return;
    if (stat(session.destination->path, &now) != 0) {
        if (errno != ENOENT || stat("/", &now) != 0 || now.st_ino != session.root.st_ino ||
            now.st_dev != session.root.st_dev)
            return;
    }
    FOR_EACH_LANE(lane) {
        if (lane->state == PT_LANE_IN_FILE && !lane->is_aside &&
            (lane->inode != now.st_ino || lane->device != now.st_dev))
            pt_lane_move_to_file(lane, session.destination, PT_KEEP_COUNTS);
    }
}

static pt_lane *a_lane_in_file(void) {
    FOR_EACH_LANE(lane) {
        if (lane->state == PT_LANE_IN_FILE)
            return lane;
    }
    return NULL;
}

static bool make_blank_if_none(pt_counts *snapshot) {
    return pt_counts_exist(snapshot) ||
           pt_counts_make_blank(snapshot, &pt_self.sections, pt_self.empty_values);
}

/* The last resort on a full disk: it needs no space, but a kill could leave it half done. */
static int add_in_place(pt_lane *lane, const pt_counts *counts) {
    if (pt_counts_exist(&lane->next_floor) && !pt_counts_add(&lane->next_floor, counts))
        return ENOMEM;
    pt_counts_add_live(&lane->live, counts);
    return 0;
}

static int send(pt_counts *counts) {
    if (session.file_object)
        return pt_write_to_file_object(session.file_object, session.merges_file_object, counts);
    pt_destination *destination = pt_session_destination();
    if (session.is_special)
        return pt_write_to_special_file(destination->path, counts);
    int error = pt_add_to_file(destination, counts, 1);
    return error && a_lane_in_file() ? add_in_place(a_lane_in_file(), counts) : error;
}

/* Sends counts from memory to the destination. Blank ones are sent only to make a file exist. */
static int deliver(pt_counts *counts) {
    if ((a_lane_in_file() || session.has_written) &&
        (!pt_counts_exist(counts) || pt_counts_are_blank(counts)))
        return 0;
    int error = make_blank_if_none(counts) ? send(counts) : ENOMEM;
    if (error)
        pt_report_fault("write",
                        session.file_object ? "to the file object" : pt_session_destination()->path,
                        error, "these counts are not saved");
    return error;
}

/* Threads may be counting, so each lane is read once, and that reading becomes its floor. */
static bool read_lane(pt_lane *lane, pt_counts *all, pt_counts *in_memory) {
    pt_counts fresh;
    if (!pt_lane_floor(lane) || !pt_counts_copy(&lane->next_floor, &lane->live) ||
        !pt_counts_copy(&fresh, &lane->next_floor))
        return false;
    bool read = pt_counts_subtract(&fresh, &lane->floor) && pt_counts_add(all, &fresh) &&
                (lane->state != PT_LANE_IN_MEMORY || pt_counts_add(in_memory, &fresh));
    pt_counts_free(&fresh);
    return read;
}

int pt_session_write(void) {
    if (session.paused || session.finished)
        return 0;
    follow_destination();
    pt_counts all = {0};
    pt_counts in_memory = {0};
    bool read = pt_counts_add(&all, &session.written);
    FOR_EACH_LANE(lane) {
        read = read && (lane->state == PT_LANE_VACANT || read_lane(lane, &all, &in_memory));
    }
    int error = read ? deliver(&in_memory) : ENOMEM;
    FOR_EACH_LANE(lane) {
        pt_counts_free(error ? &lane->next_floor : &lane->floor);
        if (!error)
            lane->floor = lane->next_floor;
        lane->next_floor = (pt_counts){0};
    }
    pt_counts_free(error ? &all : &session.written);
    if (!error)
        session.written = all;
    session.has_written |= !error;
    pt_counts_free(&in_memory);
    return error;
}

void pt_session_pause(void) {
    if (session.paused || session.finished)
        return;
    session.paused = true;
    settle_all(PT_KEEP_COUNTS);
    tidy(pt_session_destination(), !session.has_written, keep_lanes);
}

/* Flags and timestamps under a floor would show through after a reset, unlike counts. */
static bool floor_would_show(const pt_lane *lane) {
    const pt_module *module = &lane->live.module;
    return pt_counts_exist(&lane->floor) && !pt_counts_are_blank(&lane->floor) &&
           (module->bitmaps.size || module->version & (PT_VARIANT_ONE_BYTE | PT_VARIANT_TEMPORAL));
}

void pt_session_reset(void) {
    if (session.finished)
        return;
    pt_counts_free(&session.written);
    bool must_move = session.paused;
    bool must_be_blank = false;
    FOR_EACH_LANE(lane) {
        if (lane->state == PT_LANE_IN_FILE && pt_lane_floor(lane)) {
            pt_counts_set_live(&lane->live, &lane->floor);
            must_be_blank |= floor_would_show(lane);
        } else if (lane->state == PT_LANE_IN_MEMORY) {
            pt_lane_move_to_memory(lane, PT_FORGET_COUNTS);
        }
    }
    if (must_be_blank) {
        session.paused = true;
        settle_all(PT_FORGET_COUNTS);
        tidy(session.destination, false, keep_lanes);
    }
    session.paused = false;
    if (must_move || must_be_blank)
        settle_all(PT_FORGET_ALL);
}

bool pt_session_own_counts(pt_counts *snapshot) {
    *snapshot = (pt_counts){0};
    bool added = pt_counts_add(snapshot, &session.written);
    FOR_EACH_LANE(lane) { added = added && pt_lane_add_new_counts(lane, snapshot); }
    return added && make_blank_if_none(snapshot);
}

void pt_session_add(const pt_counts *counts) {
    if (session.sections.state != PT_LANE_VACANT)
        pt_counts_add_live(&session.sections.live, counts);
}

void pt_session_finish(void) {
    /* A child that no fork handler ran in, as after vfork, shares its parent's lanes. */
    if (!session.started || session.finished || session.process != getpid())
        return;
    follow_destination();
    session.finished = true;
    pt_counts in_memory = {0};
    FOR_EACH_LANE(lane) {
        if (lane->state == PT_LANE_IN_MEMORY && !session.paused)
            pt_lane_add_new_counts(lane, &in_memory);
    }
    if (!session.paused)
        deliver(&in_memory);

    /* After dlclose only the sections are unmapped for us. Where they are all there is, they stay
       in the file as long as they can, for code that runs later still. */
    if (session.sections.next || session.sections.live.values.size)
        vacate_all();
    if (!session.file_object)
        tidy(session.destination, false, vacate_all);
    pt_counts_free(&in_memory);
    pt_counts_free(&session.written);
    pt_lane_free_floor(&session.sections);
}

void pt_session_restart_in_child(void) {
    session.process = getpid();
    session.in_child = true;
    pt_counts_free(&session.written);
    if (session.destination)
        session.destination->joined = true;
    session.idle_lanes = NULL;
    const pt_lane *own = pt_lane_of_thread();
    for (pt_lane *lane = session.sections.next; lane; lane = lane->next)
        if (lane != own) {
            pt_lane_vacate(lane);
            pt_session_return_lane(lane);
        }
    settle_all(PT_FORGET_COUNTS);
}

static bool file_has_room_for_lane(void) {
    const pt_counts *lane = &session.sections.live;
    size_t size = lane->module.records.size + lane->module.counters.size + lane->module.names.size +
                  lane->values.size + 2 * pt_page_size();
    return session.lane_count <= 4 || (session.lane_count <= MOST_THREADS_IN_FILE &&
                                       session.lane_count <= MOST_BYTES_FOR_THREADS / size);
}

/* Each new thread's search goes on from the last one's, or many threads would take long. */
static void settle_after(pt_lane *lane, const pt_lane *previous) {
    bool resume = should_map() && previous->state == PT_LANE_IN_FILE;
    if (resume) {
        session.destination->resume_inode = previous->inode;
        session.destination->resume_at = previous->segment_at;
    }
    settle(lane, PT_FORGET_COUNTS);
    if (resume)
        session.destination->resume_at = 0;
}

pt_lane *pt_session_take_lane(void) {
    if (session.finished)
        return NULL;
    pt_lane *lane = session.idle_lanes;
    if (lane) {
        session.idle_lanes = lane->next_idle;
    } else if ((lane = pt_lane_create())) {
        lane->next = session.sections.next;
        session.sections.next = lane;
        session.lane_count++;
    }
    if (!lane || lane->state != PT_LANE_VACANT)
        return lane;
    if (should_map() && !file_has_room_for_lane()) {
        pt_report_fault("give more threads room in", session.destination->path, EFBIG,
                        "their counts are written at a clean exit");
        pt_lane_move_to_memory(lane, PT_FORGET_COUNTS);
    } else {
        settle_after(lane, lane->next ? lane->next : &session.sections);
    }
    return lane;
}

void pt_session_return_lane(pt_lane *lane) {
    lane->next_idle = session.idle_lanes;
    session.idle_lanes = lane;
}
