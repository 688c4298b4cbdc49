/* What pt_session.c and session_write.c share. */
#ifndef PT_POSIX_SESSION_STATE_H
#define PT_POSIX_SESSION_STATE_H

#include "posix/lane.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct {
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
} pt_session_state;

extern pt_session_state pt_session;

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared here
#define PT_FOR_EACH_LANE(lane) for (pt_lane *lane = &pt_session.sections; lane; lane = lane->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool pt_should_map(void) {
    return pt_session.started && !pt_session.paused && !pt_session.finished &&
           !pt_session.file_object && !pt_session.is_special && !pt_session.cannot_map;
}

/* Writes what is in memory, after which nothing more is written. */
void pt_session_write_last(void);

#endif
