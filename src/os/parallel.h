/* Loops spread over threads. If no thread can be started, the caller's does all the work. */
#ifndef PT_OS_PARALLEL_H
#define PT_OS_PARALLEL_H

#include "base/output.h"
#include "os/system/lock.h"

/* A user's count of threads, in the type that the functions here take. */
static inline unsigned pt_requested_threads(uint64_t threads) {
    return (unsigned)PT_MIN(threads, (uint64_t)UINT16_MAX);
}

/* How many threads a loop uses: `requested`, or one per usable processor for 0; at least 1. */
unsigned pt_thread_count(unsigned requested, size_t item_count);

/* `worker` is below pt_thread_count and unique among running calls: use it for scratch state. */
typedef pt_error *pt_task(void *context, size_t item, unsigned worker);

/*
 * Runs `task` on items 0 to `item_count` - 1, started in that order. After a failure no more are
 * started, and the error of the lowest item is returned, whatever the timing.
 */
pt_error *pt_parallel_for(unsigned threads, size_t item_count, pt_task *task, void *context);

typedef pt_error *pt_render_task(void *context, size_t item, unsigned worker, pt_output *output);

/*
 * Renders items side by side and appends them to `output` in order. Each thread holds one item in
 * memory, and a few MB of finished items may wait for their turn.
 */
pt_error *pt_parallel_render(unsigned threads, size_t item_count, pt_render_task *render,
                             void *context, pt_output *output);

/* Start a worker's struct with this, so that no two threads write to one cache line. */
#define PT_CACHE_LINE_GAP char cache_line_gap[64]

/* Zeroed state for `count` threads; release it with free. NULL if out of memory. */
static inline void *pt_new_workers(unsigned count, size_t size) { return calloc(count, size); }

#endif
