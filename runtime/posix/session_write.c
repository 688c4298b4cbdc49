/* Making counts permanent: those in the file by raising the floor, the others by writing them. */
#include "posix/session.h"

#include "posix/fold.h"
#include "posix/self.h"
#include "posix/session_state.h"
#include "posix/stream.h"
#include "posix/system.h"

#include <errno.h>

/* The program, or whoever collects its profiles, may have removed or renamed the file. */
static void follow_destination(void) {
    struct stat now;
    if (!pt_should_map())
        return;
    if (stat(pt_session.destination->path, &now) != 0) {
        if (errno != ENOENT || stat("/", &now) != 0 || now.st_ino != pt_session.root.st_ino ||
            now.st_dev != pt_session.root.st_dev)
            return;
    }
    PT_FOR_EACH_LANE(lane) {
        if (lane->state == PT_LANE_IN_FILE && !lane->is_aside &&
            (lane->inode != now.st_ino || lane->device != now.st_dev))
            pt_lane_move_to_file(lane, pt_session.destination, PT_KEEP_COUNTS);
    }
}

static pt_lane *a_lane_in_file(void) {
    PT_FOR_EACH_LANE(lane) {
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
    if (pt_session.file_object)
        return pt_write_to_file_object(pt_session.file_object, pt_session.merges_file_object,
                                       counts);
    pt_destination *destination = pt_session_destination();
    if (pt_session.is_special)
        return pt_write_to_special_file(destination->path, counts);
    int error = pt_add_to_file(destination, counts, 1);
    return error && a_lane_in_file() ? add_in_place(a_lane_in_file(), counts) : error;
}

/* Sends counts from memory to the destination. Blank ones are sent only to make a file exist. */
static int deliver(pt_counts *counts) {
    if ((a_lane_in_file() || pt_session.has_written) &&
        (!pt_counts_exist(counts) || pt_counts_are_blank(counts)))
        return 0;
    int error = make_blank_if_none(counts) ? send(counts) : ENOMEM;
    if (error)
        pt_report_fault(
            "write", pt_session.file_object ? "to the file object" : pt_session_destination()->path,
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
    if (pt_session.paused || pt_session.finished)
        return 0;
    follow_destination();
    pt_counts all = {0};
    pt_counts in_memory = {0};
    bool read = pt_counts_add(&all, &pt_session.written);
    PT_FOR_EACH_LANE(lane) {
        read = read && (lane->state == PT_LANE_VACANT || read_lane(lane, &all, &in_memory));
    }
    int error = read ? deliver(&in_memory) : ENOMEM;
    PT_FOR_EACH_LANE(lane) {
        pt_counts_free(error ? &lane->next_floor : &lane->floor);
        if (!error)
            lane->floor = lane->next_floor;
        lane->next_floor = (pt_counts){0};
    }
    pt_counts_free(error ? &all : &pt_session.written);
    if (!error)
        pt_session.written = all;
    pt_session.has_written |= !error;
    pt_counts_free(&in_memory);
    return error;
}

void pt_session_write_last(void) {
    follow_destination();
    pt_session.finished = true;
    pt_counts in_memory = {0};
    PT_FOR_EACH_LANE(lane) {
        if (lane->state == PT_LANE_IN_MEMORY && !pt_session.paused)
            pt_lane_add_new_counts(lane, &in_memory);
    }
    if (!pt_session.paused)
        deliver(&in_memory);
    pt_counts_free(&in_memory);
}

bool pt_session_own_counts(pt_counts *snapshot) {
    *snapshot = (pt_counts){0};
    bool added = pt_counts_add(snapshot, &pt_session.written);
    PT_FOR_EACH_LANE(lane) { added = added && pt_lane_add_new_counts(lane, snapshot); }
    return added && make_blank_if_none(snapshot);
}

void pt_session_add(const pt_counts *counts) {
    if (pt_session.sections.state != PT_LANE_VACANT)
        pt_counts_add_live(&pt_session.sections.live, counts);
}
