#include "posix/session.h"

#include "posix/fold.h"
#include "posix/hooks.h"
#include "posix/self.h"

#include "posix/session_state.h"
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

pt_session_state pt_session;

bool pt_session_prepare(void) {
    if (!pt_session.prepared && !pt_session.process) {
        pt_session.process = getpid();
        pt_session.prepared = pt_prepare_self();
        pt_session.sections =
            (pt_lane){.live = pt_self.sections, .mappable = pt_self.sections_are_mappable};
        if (pt_session.prepared)
            pt_enable_hooks();
    }
    return pt_session.prepared;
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
    pt_destination *next = &destinations[pt_session.destination == destinations];
    int error = expand(next, pattern);
    if (error) {
        pt_say("%s; the profile goes to " PT_DEFAULT_PATTERN,
               error == ENOENT ? "the file name has %t, but TMPDIR is not set"
                               : "the file name is too long");
        expand(next, PT_DEFAULT_PATTERN);
    }
    if (pt_session.destination && strcmp(pt_session.destination->path, next->path) == 0)
        return false;
    pt_session.destination = next;
    pt_session.is_special = pt_is_special_file(next->path);
    pt_session.cannot_map = pt_session.has_written = false;
    if (is_set("LLVM_PROFILE_VERBOSE"))
        pt_say("the profile goes to %s", next->path);
    return true;
}

pt_destination *pt_session_destination(void) {
    if (!pt_session.destination)
        choose_destination(pt_usual_pattern());
    return pt_session.destination;
}

bool pt_session_is_in_child(void) { return pt_session.in_child; }

/* Puts a lane in the file if it can be there, and otherwise in memory. */
static void settle(pt_lane *lane, pt_lane_move move) {
    if (lane->mappable && pt_should_map()) {
        int error = pt_lane_move_to_file(lane, pt_session.destination, move);
        if (!error)
            return;
        pt_session.cannot_map = true;
        pt_report_fault(
            "keep counts in", pt_session.destination->path, error,
            "they stay in memory, and are lost unless writing at a clean exit succeeds");
    }
    pt_lane_move_to_memory(lane, move);
}

/* The sections' lane always counts. A vacant one of a thread waits until it is taken. */
static void settle_all(pt_lane_move move) {
    pt_session.cannot_map |= is_set("LLVM_PROFILE_NO_MMAP");
    PT_FOR_EACH_LANE(lane) {
        if (lane->state != PT_LANE_VACANT)
            settle(lane, move);
    }
    if (pt_session.destination && !pt_session.is_special && !pt_session.file_object)
        pt_store_start_run(pt_session.destination);
}

static void vacate_all(void) {
    PT_FOR_EACH_LANE(lane) { pt_lane_vacate(lane); }
}

static void keep_lanes(void) {}

static void tidy(pt_destination *destination, bool drop_if_blank, void (*let_go)(void)) {
    if (destination->joined)
        pt_tidy_file(destination,
                     (pt_tidying){&pt_self.sections, &pt_self.with_sites, drop_if_blank, let_go});
}

void pt_session_start(void) {
    if (pt_session.started)
        return;
    pt_session.started = true;
    pt_session_destination();
    stat("/", &pt_session.root);
    settle_all(PT_KEEP_COUNTS);
    if (pt_session.sections.mappable)
        return;
    if (pt_threads_count_privately())
        pt_give_thread_a_lane();
    else if (pt_should_map())
        pt_say("the link left the counters of %s on pages with other data, so only a clean exit "
               "writes them; compiling with `proftally flags --compile` makes them crash-proof",
               pt_self.image.is_program ? "this program" : pt_self.image.path);
}

/* As in LLVM's runtime, a new destination gets all counts since the last reset. */
static void leave_destination(pt_destination *old, bool had_written) {
    settle_all(PT_KEEP_COUNTS);
    pt_counts_add_live(&pt_session.sections.live, &pt_session.written);
    pt_counts_free(&pt_session.written);
    if (old)
        tidy(old, !had_written, keep_lanes);
}

void pt_session_set_pattern(const char *pattern) {
    pt_destination *old = pt_session.destination;
    bool had_written = pt_session.has_written;
    if (choose_destination(pattern && pattern[0] ? pattern : pt_usual_pattern()) &&
        pt_session.prepared && !pt_session.file_object)
        leave_destination(old, had_written);
}

void pt_session_set_file_object(FILE *file, bool merge) {
    pt_destination *old = pt_session.file_object ? NULL : pt_session_destination();
    bool changed = file != pt_session.file_object;
    bool had_written = pt_session.has_written;
    pt_session.file_object = file;
    pt_session.merges_file_object = merge;
    pt_session.has_written &= !changed;
    if (changed)
        leave_destination(old, had_written);
}

void pt_session_pause(void) {
    if (pt_session.paused || pt_session.finished)
        return;
    pt_session.paused = true;
    settle_all(PT_KEEP_COUNTS);
    tidy(pt_session_destination(), !pt_session.has_written, keep_lanes);
}

/* Flags and timestamps under a floor would show through after a reset, unlike counts. */
static bool floor_would_show(const pt_lane *lane) {
    const pt_module *module = &lane->live.module;
    return pt_counts_exist(&lane->floor) && !pt_counts_are_blank(&lane->floor) &&
           (module->bitmaps.size || module->version & (PT_VARIANT_ONE_BYTE | PT_VARIANT_TEMPORAL));
}

void pt_session_reset(void) {
    if (pt_session.finished)
        return;
    pt_counts_free(&pt_session.written);
    bool must_move = pt_session.paused;
    bool must_be_blank = false;
    PT_FOR_EACH_LANE(lane) {
        if (lane->state == PT_LANE_IN_FILE && pt_lane_floor(lane)) {
            pt_counts_set_live(&lane->live, &lane->floor);
            must_be_blank |= floor_would_show(lane);
        } else if (lane->state == PT_LANE_IN_MEMORY) {
            pt_lane_move_to_memory(lane, PT_FORGET_COUNTS);
        }
    }
    if (must_be_blank) {
        pt_session.paused = true;
        settle_all(PT_FORGET_COUNTS);
        tidy(pt_session.destination, false, keep_lanes);
    }
    pt_session.paused = false;
    if (must_move || must_be_blank)
        settle_all(PT_FORGET_ALL);
}

void pt_session_finish(void) {
    /* A child that no fork handler ran in, as after vfork, shares its parent's lanes. */
    if (!pt_session.started || pt_session.finished || pt_session.process != getpid())
        return;
    pt_session_write_last();

    /* After dlclose only the sections are unmapped for us. Where they are all there is, they stay
       in the file as long as they can, for code that runs later still. */
    if (pt_session.sections.next || pt_session.sections.live.values.size)
        vacate_all();
    if (!pt_session.file_object)
        tidy(pt_session.destination, false, vacate_all);
    pt_counts_free(&pt_session.written);
    pt_lane_free_floor(&pt_session.sections);
}

void pt_session_restart_in_child(void) {
    pt_session.process = getpid();
    pt_session.in_child = true;
    pt_counts_free(&pt_session.written);
    if (pt_session.destination)
        pt_session.destination->joined = true;
    pt_session.idle_lanes = NULL;
    const pt_lane *own = pt_lane_of_thread();
    for (pt_lane *lane = pt_session.sections.next; lane; lane = lane->next)
        if (lane != own) {
            pt_lane_vacate(lane);
            pt_session_return_lane(lane);
        }
    settle_all(PT_FORGET_COUNTS);
}

static bool file_has_room_for_lane(void) {
    const pt_counts *lane = &pt_session.sections.live;
    size_t size = lane->module.records.size + lane->module.counters.size + lane->module.names.size +
                  lane->values.size + 2 * pt_page_size();
    return pt_session.lane_count <= 4 || (pt_session.lane_count <= MOST_THREADS_IN_FILE &&
                                          pt_session.lane_count <= MOST_BYTES_FOR_THREADS / size);
}

/* Each new thread's search goes on from the last one's, or many threads would take long. */
static void settle_after(pt_lane *lane, const pt_lane *previous) {
    bool resume = pt_should_map() && previous->state == PT_LANE_IN_FILE;
    if (resume) {
        pt_session.destination->resume_inode = previous->inode;
        pt_session.destination->resume_at = previous->segment_at;
    }
    settle(lane, PT_FORGET_COUNTS);
    if (resume)
        pt_session.destination->resume_at = 0;
}

pt_lane *pt_session_take_lane(void) {
    if (pt_session.finished)
        return NULL;
    pt_lane *lane = pt_session.idle_lanes;
    if (lane) {
        pt_session.idle_lanes = lane->next_idle;
    } else if ((lane = pt_lane_create())) {
        lane->next = pt_session.sections.next;
        pt_session.sections.next = lane;
        pt_session.lane_count++;
    }
    if (!lane || lane->state != PT_LANE_VACANT)
        return lane;
    if (pt_should_map() && !file_has_room_for_lane()) {
        pt_report_fault("give more threads room in", pt_session.destination->path, EFBIG,
                        "their counts are written at a clean exit");
        pt_lane_move_to_memory(lane, PT_FORGET_COUNTS);
    } else {
        settle_after(lane, lane->next ? lane->next : &pt_session.sections);
    }
    return lane;
}

void pt_session_return_lane(pt_lane *lane) {
    lane->next_idle = pt_session.idle_lanes;
    pt_session.idle_lanes = lane;
}
