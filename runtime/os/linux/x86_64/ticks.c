/*
 * Changing the code pays only in a run that lasts. A timer would have to say so with a signal,
 * which needs room on whatever stack the thread has, and shows in tracers and sandboxes. Instead
 * the hooks look at the clock when the host calls one of a few common functions, such as malloc.
 */
#include "os/linux/x86_64/watch.h"

#include <time.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/* Through the kernel's page, since a system call here could be one that the host has forbidden. */
static uint64_t now(const pt_watch *watch) {
    struct timespec time = {0};
    watch->read_clock(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec;
}

void pt_os_request_tick(pt_host *host, uint64_t nanoseconds) {
    host->watch->tick_due = nanoseconds ? now(host->watch) + nanoseconds : 0;
}

static void report_tick(pt_host *host, const void *unused) {
    (void)unused;
    /* A child of vfork runs in its parent's memory, and one of a bare fork in its files. */
    if (pt_os_process_number() == host->process_number &&
        atomic_exchange(&host->watch->tick_due, 0) && host->watch->is_active)
        host->events->tick(host->process);
}

void pt_tick_if_due(void) {
    uint64_t due = pt_own_host.watch->tick_due;
    if (due && now(pt_own_host.watch) >= due)
        pt_call_locked(&pt_own_host, report_tick, NULL);
}
