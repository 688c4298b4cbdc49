/*
 * The profiler's life in one process. One lock guards all of its state. It is never held across a
 * call into the OpenMP runtime or the dynamic linker.
 */
#ifndef PT_OMP_PROFILER_SESSION_H
#define PT_OMP_PROFILER_SESSION_H

#include "inlining.h"
#include "record.h"

#include <time.h>

/* PT_MAPS_WITH_ flags. */
extern unsigned pt_options;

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

/* Whether this process runs under `proftally offload`. */
bool pt_session_wanted(void);

/* Takes the lock, with the record open. False, and without the lock, if nothing can be recorded. */
bool pt_lock(void);
void pt_unlock(void);

/* Sets a flag in the record's header. Takes the lock. */
void pt_session_flag(uint32_t flag);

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
