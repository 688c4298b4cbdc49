/*
 * Private counters for threads. Code built with `proftally flags --compile` adds a thread-local
 * bias to each counter's address. It is 0 until the thread gets a lane, so a thread that the
 * runtime never hears of still counts, in the module's own sections.
 */
#ifndef PT_POSIX_THREADS_H
#define PT_POSIX_THREADS_H

#include "posix/lane.h"

/* These two are called outside pt_enter. */
void pt_watch_threads(void);
void pt_stop_watching_threads(void);

/* These two are called inside. */
void pt_give_thread_a_lane(void);
pt_lane *pt_lane_of_thread(void);

#endif
