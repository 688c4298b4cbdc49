#include "profile/merge/accumulator_cache.h"

#include "profile/raw/part.h"

#include <assert.h>

/* A few always stay, however large. Many small ones would make the linear search slow. */
enum { ALWAYS_KEPT = 6, MOST_KEPT = 256, FIRST_BUDGET = 4 << 20 };

void pt_cached_accumulator_free(pt_cached_accumulator *entry) {
    if (!entry)
        return;
    pt_accumulator_free(&entry->accumulator);
    pt_profile_free(&entry->profile);
    pt_arena_free(&entry->model_arena);
    pt_mutex_destroy(&entry->lock);
    free(entry);
}

/* The first entry with `key` that is newer than `after`, once it has been started; or NULL. */
static pt_cached_accumulator *take_candidate(pt_accumulator_cache *cache, uint64_t key,
                                             uint64_t after) {
    for (size_t i = 0; i < cache->entries.count; i++) {
        pt_cached_accumulator *entry = cache->entries.items[i];
        if (entry->key != key || entry->serial <= after)
            continue;
        entry->users++;
        entry->last_use = ++cache->clock;
        while (entry->state == PT_ACCUMULATOR_STARTING)
            pt_wait(&cache->started, &cache->lock);
        return entry;
    }
    return NULL;
}

/* The entry is listed before it is started, so that two threads never decode one binary. */
static pt_cached_accumulator *add_entry(pt_accumulator_cache *cache, uint64_t key) {
    pt_cached_accumulator *entry = malloc(sizeof *entry);
    if (!entry || !PT_PUSH(&cache->entries, entry)) {
        free(entry);
        return NULL;
    }
    cache->clock++;
    *entry = (pt_cached_accumulator){.lock = PT_MUTEX_INITIALIZER,
                                     .first_input = SIZE_MAX,
                                     .key = key,
                                     .serial = cache->clock,
                                     .last_use = cache->clock,
                                     .users = 1,
                                     .state = PT_ACCUMULATOR_STARTING};
    return entry;
}

static pt_error *start_entry(pt_accumulator_cache *cache, pt_cached_accumulator *entry,
                             const pt_raw_part *part) {
    pt_error *error = pt_accumulator_start(&entry->accumulator, part, cache->correlator,
                                           cache->threads, &entry->profile);
    if (!error && !pt_raw_part_keep(part, &entry->model_arena, &entry->model))
        error = pt_error_no_memory();

    pt_mutex_lock(&cache->lock);
    entry->state = error ? PT_ACCUMULATOR_FAILED : PT_ACCUMULATOR_READY;
    entry->users -= error != NULL;
    entry->bytes = entry->model_arena.total + pt_profile_memory(&entry->profile);
    cache->bytes += entry->bytes;
    uint32_t unused;
    if (pt_map_get(&cache->evicted_keys, entry->key, &unused))
        cache->bytes_decoded_again += entry->bytes;
    pt_wake_all(&cache->started);
    pt_mutex_unlock(&cache->lock);
    return error;
}

pt_error *pt_accumulator_cache_acquire(pt_accumulator_cache *cache, const pt_raw_part *part,
                                       pt_cached_accumulator **entry) {
    uint64_t key = pt_raw_part_key(part);
    for (uint64_t after = 0;;) {
        pt_mutex_lock(&cache->lock);
        pt_cached_accumulator *candidate = take_candidate(cache, key, after);
        *entry = candidate ? candidate : add_entry(cache, key);
        pt_mutex_unlock(&cache->lock);
        PT_TRY_ALLOC(*entry);

        if (!candidate)
            return start_entry(cache, *entry, part);
        if (candidate->state == PT_ACCUMULATOR_READY && pt_raw_parts_match(&candidate->model, part))
            return NULL;
        after = candidate->serial;
        pt_accumulator_cache_release(cache, candidate);
    }
}

void pt_accumulator_cache_release(pt_accumulator_cache *cache, pt_cached_accumulator *entry) {
    pt_mutex_lock(&cache->lock);
    assert(entry->users > 0);
    entry->users--;
    pt_mutex_unlock(&cache->lock);
}

pt_cached_accumulator *pt_accumulator_cache_evict(pt_accumulator_cache *cache, size_t spare_bytes) {
    pt_mutex_lock(&cache->lock);
    size_t budget = FIRST_BUDGET + PT_MIN(cache->bytes_decoded_again, spare_bytes);
    pt_cached_accumulator **entries = cache->entries.items;
    size_t count = cache->entries.count;
    bool too_full = count > MOST_KEPT || (count > ALWAYS_KEPT && cache->bytes > budget);
    size_t oldest = count;
    for (size_t i = 0; too_full && i < count; i++)
        if (entries[i]->users == 0 &&
            (oldest == count || entries[i]->last_use < entries[oldest]->last_use))
            oldest = i;

    pt_cached_accumulator *evicted = oldest < count ? entries[oldest] : NULL;
    if (evicted) {
        uint32_t unused;
        if (!pt_map_get(&cache->evicted_keys, evicted->key, &unused))
            pt_map_add(&cache->evicted_keys, evicted->key, 0); /* only a hint, so it may fail */
        cache->bytes -= evicted->bytes;
        cache->entries.count--;
        memmove((void *)&entries[oldest], (void *)&entries[oldest + 1],
                (count - oldest - 1) * sizeof(pt_cached_accumulator *));
    }
    pt_mutex_unlock(&cache->lock);
    return evicted;
}

void pt_accumulator_cache_free(pt_accumulator_cache *cache) {
    for (size_t i = 0; i < cache->entries.count; i++)
        pt_cached_accumulator_free(cache->entries.items[i]);
    PT_VECTOR_FREE(&cache->entries);
    pt_map_free(&cache->evicted_keys);
}
