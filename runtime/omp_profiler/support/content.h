/* Fingerprints of copied data. */
#ifndef PT_OMP_PROFILER_CONTENT_H
#define PT_OMP_PROFILER_CONTENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Scalars and the like. Sending a sum's zero on every step is no fault, so these are not judged. */
enum { PT_SCALAR_SIZE = 64 };

typedef struct {
    uint64_t hash;
    bool known;
    bool uniform; /* one value repeats, as in fresh memory, so a match says little */
} pt_content;

/* Reads every byte, unless there are no more than PT_SCALAR_SIZE. */
pt_content pt_content_of(uintptr_t host, size_t size);

uint64_t pt_hash_bytes(const void *data, size_t size);

#endif
