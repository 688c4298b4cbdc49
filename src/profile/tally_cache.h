/*
 * The tallies of the binaries that a merge has seen lately, shared by its threads. When they
 * outgrow a budget the oldest is retired, so thousands of binaries are never held at once.
 */
#ifndef PT_PROFILE_TALLY_CACHE_H
#define PT_PROFILE_TALLY_CACHE_H

#include "profile/tally.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock; /* held while adding to the tally */
    pt_tally tally;
    pt_profile profile;
    size_t first_input; /* of the files added so far */
    size_t input_count;

    /* The cache's own. */
    pt_raw_part model;
    pt_arena model_arena;
    uint64_t key;
    uint64_t serial;
    uint64_t last_use;
    size_t users;
    size_t bytes;
    enum { PT_TALLY_STARTING, PT_TALLY_READY, PT_TALLY_FAILED } state;
} pt_cached_tally;

/* Set the first four members and zero the rest. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t started;
    const pt_correlator *correlator;
    unsigned threads;
    PT_VECTOR(pt_cached_tally *) entries; /* in order of `serial` */
    uint64_t clock;
    size_t bytes;
    pt_map evicted_keys;
    size_t bytes_decoded_again;
} pt_tally_cache;

/* Finds or starts the tally for `part`. It stays in the cache until it is released. */
pt_error *pt_tally_cache_acquire(pt_tally_cache *cache, const pt_raw_part *part,
                                 pt_cached_tally **entry);
void pt_tally_cache_release(pt_tally_cache *cache, pt_cached_tally *entry);

/*
 * Takes out the oldest idle tally if the cache is over its budget, else returns NULL. The budget
 * grows by up to `spare_bytes` when evicted binaries turn up again.
 */
pt_cached_tally *pt_tally_cache_evict(pt_tally_cache *cache, size_t spare_bytes);

/* Safe on NULL. */
void pt_cached_tally_free(pt_cached_tally *entry);

void pt_tally_cache_free(pt_tally_cache *cache);

#endif
