/*
 * The accumulators of the binaries that a merge has seen lately, shared by its threads. When they
 * outgrow a budget the oldest is drained, so thousands of binaries are never held at once.
 */
#ifndef PT_PROFILE_MERGE_ACCUMULATOR_CACHE_H
#define PT_PROFILE_MERGE_ACCUMULATOR_CACHE_H

#include "os/system/lock.h"
#include "profile/raw/accumulator.h"

typedef struct {
    pt_mutex lock; /* held while adding to the accumulator */
    pt_raw_accumulator accumulator;
    pt_profile profile;
    size_t first_input; /* of the files added so far */
    size_t input_count;
    size_t overflowing_input; /* the first at which a counter overflowed, if one did */

    /* The cache's own. */
    pt_raw_part model;
    pt_arena model_arena;
    uint64_t key;
    uint64_t serial;
    uint64_t last_use;
    size_t users;
    size_t bytes;
    enum { PT_ACCUMULATOR_STARTING, PT_ACCUMULATOR_READY, PT_ACCUMULATOR_FAILED } state;
} pt_cached_accumulator;

/* Set the first four members and zero the rest. */
typedef struct {
    pt_mutex lock;
    pt_wakeup started;
    const pt_correlator *correlator;
    unsigned threads;
    PT_VECTOR(pt_cached_accumulator *) entries; /* in order of `serial` */
    uint64_t clock;
    size_t bytes;
    pt_map evicted_keys;
    size_t bytes_decoded_again;
} pt_accumulator_cache;

/* Finds or starts the accumulator for `part`. It stays in the cache until it is released. */
pt_error *pt_accumulator_cache_acquire(pt_accumulator_cache *cache, const pt_raw_part *part,
                                       pt_cached_accumulator **entry);
void pt_accumulator_cache_release(pt_accumulator_cache *cache, pt_cached_accumulator *entry);

/*
 * Takes out the oldest idle accumulator if the cache is over its budget, else returns NULL. The
 * budget grows by up to `spare_bytes` when evicted binaries turn up again.
 */
pt_cached_accumulator *pt_accumulator_cache_evict(pt_accumulator_cache *cache, size_t spare_bytes);

/* Safe on NULL. */
void pt_cached_accumulator_free(pt_cached_accumulator *entry);

void pt_accumulator_cache_free(pt_accumulator_cache *cache);

#endif
