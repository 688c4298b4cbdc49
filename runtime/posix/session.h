/*
 * This module's part in this process's profile: where counts go, and the lanes that hold them.
 * Everything here is called between pt_enter and pt_leave, after pt_session_prepare.
 */
#ifndef PT_POSIX_SESSION_H
#define PT_POSIX_SESSION_H

#include "posix/lane.h"

#include <stdio.h>

/* False if the module has nothing to count. Then only the calls about names may be made. */
bool pt_session_prepare(void);

/* From now on counts live in the file where they can, and are written at exit where they cannot. */
void pt_session_start(void);
void pt_session_finish(void);
void pt_session_restart_in_child(void);
bool pt_session_is_in_child(void);

/* NULL stands for pt_usual_pattern. */
void pt_session_set_pattern(const char *pattern);
pt_destination *pt_session_destination(void);
void pt_session_set_file_object(FILE *file, bool merge);

/* Makes the counts so far permanent: in the destination, and safe from a reset. */
int pt_session_write(void);

/* Stops writing until the next reset. Counts that have not been written are left out. */
void pt_session_pause(void);
void pt_session_reset(void);

/* A snapshot of this process's counts since the last reset. */
bool pt_session_own_counts(pt_counts *snapshot);
void pt_session_add(const pt_counts *counts);

/* A lane that no other thread counts in, or NULL. An ended thread's is used again. */
pt_lane *pt_session_take_lane(void);
void pt_session_return_lane(pt_lane *lane);

#endif
