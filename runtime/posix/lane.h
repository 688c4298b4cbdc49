/*
 * A lane is one set of live counts: the module's own sections, or a thread's private copy. Its
 * address never changes, since running code holds on to it. Behind that address is either a
 * segment of the profile file, which it then has to itself, or plain memory.
 */
#ifndef PT_POSIX_LANE_H
#define PT_POSIX_LANE_H

#include "posix/baseline.h"
#include "posix/counts.h"
#include "posix/pattern.h"

#include <sys/types.h>

typedef enum {
    PT_LANE_IN_MEMORY,
    PT_LANE_IN_FILE,
    PT_LANE_VACANT, /* safe to count in, but never read */
} pt_lane_state;

typedef struct pt_lane {
    pt_counts live;
    pt_counts floor;      /* see pt_lane_floor */
    pt_baseline baseline; /* the floor, until it is first needed */
    pt_counts next_floor; /* while writing out */
    pt_lane_state state;
    bool mappable;
    bool is_aside; /* in a file other than the destination */
    dev_t device;
    ino_t inode;
    size_t segment_at;
    struct pt_lane *next;
    struct pt_lane *next_idle;
} pt_lane;

/* A vacant lane for a thread. NULL without memory. */
pt_lane *pt_lane_create(void);

typedef enum {
    PT_KEEP_COUNTS, /* those above the floor move along, and leave the segment that they were in */
    PT_FORGET_COUNTS,
    PT_FORGET_ALL, /* and take a segment without earlier runs' counts */
} pt_lane_move;

/* A failure changes nothing. */
int pt_lane_move_to_file(pt_lane *lane, pt_destination *destination, pt_lane_move move);
void pt_lane_move_to_memory(pt_lane *lane, pt_lane_move move);

/* Lets go of the lane's segment and memory. */
void pt_lane_vacate(pt_lane *lane);

/*
 * What a reset goes back to: earlier runs' counts, and those that have been written out.
 * NULL without memory.
 */
pt_counts *pt_lane_floor(pt_lane *lane);
void pt_lane_free_floor(pt_lane *lane);

/* Adds the counts above the floor to a snapshot. */
bool pt_lane_add_new_counts(pt_lane *lane, pt_counts *sum);

#endif
