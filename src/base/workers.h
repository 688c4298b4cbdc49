#ifndef PT_BASE_WORKERS_H
#define PT_BASE_WORKERS_H

#include "base/bytes.h"

/*
 * Zeroed state for `count` threads; release it with free. Start the struct with _Alignas(64), so
 * that no two threads write to one cache line. NULL if out of memory.
 */
static inline void *pt_new_workers(unsigned count, size_t size) {
    void *workers = aligned_alloc(64, count * size);
    return workers ? memset(workers, 0, count * size) : NULL;
}

#endif
