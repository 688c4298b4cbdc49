/*
 * Changing the code pays only in a run that lasts. A timer would have to say so with a signal,
 * which needs room on whatever stack the thread has, and shows in tracers and sandboxes. Instead
 * the hooks look at the clock when the host calls one of a few common functions, such as malloc.
 */
#include "os/linux/hooks/watch.h"

#include <time.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/* This clock needs neither a system call nor RDTSC, either of which the host may have forbidden. */
static uint64_t now(const pt_watch *watch) {
    struct timespec time = {0};
    watch->read_clock(CLOCK_MONOTONIC_COARSE, &time);
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec;
}

void pt_os_request_tick(pt_host *host, uint64_t nanoseconds) {
    host->watch->tick_due = nanoseconds ? now(host->watch) + nanoseconds : 0;
}

static void report_tick(pt_host *host, const void *unused) {
    (void)unused;
    /* A child of vfork runs in its parent's memory, and one of a bare fork in its files. */
    if (pt_os_process_number() == host->process_number && !pt_os_is_paused(host) &&
        atomic_exchange(&host->watch->tick_due, 0) && host->watch->is_active)
        host->events->tick(host->process);
}

/*
 * A host that makes system calls of its own may have installed a seccomp filter unseen. So the
 * search for those comes first, and without the lock, which takes a system call itself.
 */
void pt_tick_if_due(void) {
    pt_watch *watch = &pt_own_watch;
    uint64_t due = watch->tick_due;
    uintptr_t nobody = 0;
    if (!due || now(watch) < due || pt_os_is_paused(&pt_own_host) ||
        !atomic_compare_exchange_strong(&watch->inspector, &nobody, pt_thread_pointer()))
        return;
    const pt_binary *culprit;
    bool is_safe = watch->is_active && !pt_search_code(watch, &culprit);
    watch->inspector = 0;
    if (is_safe)
        pt_call_locked(&pt_own_host, report_tick, NULL);
    else
        watch->tick_due = 0;
}

void pt_wait_for_inspection(void) {
    for (uintptr_t thread; (thread = pt_own_watch.inspector) && thread != pt_thread_pointer();)
        PT_CALL(sched_yield);
}
