#include "posix/threads.h"

#include "posix/hooks.h"
#include "posix/self.h"
#include "posix/session.h"
#include "posix/system.h"
#include "posix/thread_start.h"

#include <limits.h>
#include <pthread.h>

static _Thread_local pt_lane *own_lane;
static _Thread_local unsigned destructor_rounds;

static pthread_key_t exit_key;
static bool watching;

pt_lane *pt_lane_of_thread(void) { return pt_threads_count_privately() ? own_lane : NULL; }

static void count_in(pt_lane *lane) {
    const pt_module *shared = &pt_self.sections.module;
    const pt_module *own = lane ? &lane->live.module : shared;
    own_lane = lane;
    *pt_thread_bias(0) = (intptr_t)own->counters.begin - (intptr_t)shared->counters.begin;
    *pt_thread_bias(1) = (intptr_t)own->bitmaps.begin - (intptr_t)shared->bitmaps.begin;
    pt_set_thread_values(lane ? lane->live.values.begin : NULL);
}

void pt_give_thread_a_lane(void) {
    pt_lane *lane = own_lane ? NULL : pt_session_take_lane();
    if (!lane)
        return;
    count_in(lane);
    if (watching)
        pthread_setspecific(exit_key, lane);
}

static void on_thread_start(void) {
    if (own_lane) /* several modules' pthread_create may have passed the call along */
        return;
    pt_visit visit;
    pt_enter(&visit);
    pt_give_thread_a_lane();
    pt_leave(&visit);
}

/*
 * The program's own destructors may be instrumented, so the lane is kept for as many rounds of them
 * as it can be. In the last one, sanitizers take the thread apart.
 */
static void on_thread_exit(void *lane) {
    if (++destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1 &&
        pthread_setspecific(exit_key, lane) == 0)
        return;
    pt_visit visit;
    pt_enter(&visit);
    count_in(NULL);
    pt_session_return_lane(lane);
    pt_leave(&visit);
}

static pt_thread_listener listener = {.on_start = on_thread_start};

void pt_watch_threads(void) {
    watching = pt_threads_count_privately() && pthread_key_create(&exit_key, on_thread_exit) == 0;
    if (watching)
        pt_add_thread_listener(&listener);
}

void pt_stop_watching_threads(void) {
    if (!watching)
        return;
    pt_remove_thread_listener(&listener);
    pthread_key_delete(exit_key);
    watching = false;
}
