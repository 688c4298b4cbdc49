/* Fingerprints of copied data. */
#ifndef PT_OMP_PROFILER_CONTENT_H
#define PT_OMP_PROFILER_CONTENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A fingerprint is made piece by piece, so that device memory needs only a small buffer. */
enum { PT_CONTENT_PIECE = 1 << 20 };

typedef struct {
    uint64_t hash;
    bool known;
    bool uniform; /* one value repeats, as in fresh memory, so a match says little */
} pt_content;

/*
 * Reads every byte. A scalar that is zero stays unknown: sending a sum's zero on every step, or
 * fetching an error flag that is never set, is no fault.
 */
pt_content pt_content_of(uintptr_t host, size_t size);

/* Adds the next piece to a content that starts zeroed. Only the last piece may be shorter. */
void pt_content_extend(pt_content *content, const char *piece, size_t size);

static inline bool pt_same_content(pt_content a, pt_content b) {
    return a.known && b.known && a.hash == b.hash;
}

uint64_t pt_hash_bytes(const void *data, size_t size);

#endif
