/*
 * What all of the profiler shares: its options, its clock, and what happens when memory runs out.
 */
#ifndef PT_OMP_PROFILER_STATE_H
#define PT_OMP_PROFILER_STATE_H

#include "support/inlining.h"
#include "support/record.h"

#include <time.h>

/* PT_MAPS_WITH_ flags. */
extern unsigned pt_options;

/* Needs the session's lock. */
typedef enum { PT_UNOPENED, PT_RECORDING, PT_FORKED, PT_STOPPED } pt_recording_state;
extern pt_recording_state pt_state;

typedef struct {
    uint64_t start;
    uint64_t end;
} pt_interval;

static inline uint64_t pt_interval_ticks(pt_interval interval) {
    return interval.end > interval.start ? interval.end - interval.start : 0;
}

static inline uint64_t pt_now(void) {
#ifdef __x86_64__
    if (pt_options & PT_MAPS_WITH_CYCLES)
        return __builtin_ia32_rdtsc();
#endif
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/*
 * Returns `resource`. If that is NULL, recording ends when the lock is released and the record says
 * so. Until then, callers only have to pass over what they lack.
 */
void *pt_needed(void *resource);

/* realloc that leaves errno alone. */
void *pt_resize(void *memory, size_t size);

/* Zeroed memory, through pt_needed. */
void *pt_new(size_t size);

#endif
