/*
 * A hash index from 64-bit keys to positions in an array that the caller owns. Zero-initialise to
 * start. A key may occur many times, so longer keys work too: add under their pt_hash, and compare
 * each candidate.
 *
 *     pt_map_search search = pt_map_find(&map, pt_hash(name.data, name.size));
 *     for (uint32_t i; pt_map_next(&search, &i);)
 *         if (pt_string_equal(files[i].name, name))
 *             return &files[i];
 */
#ifndef PT_BASE_MAP_H
#define PT_BASE_MAP_H

#include "base/bytes.h"

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t index_plus_one; /* zero in a free slot */
} pt_map_slot;

typedef struct {
    pt_map_slot *slots;
    size_t capacity; /* zero or a power of two */
    size_t count;
    bool keys_are_random; /* may be set while empty: a key's low bits then choose its slot */
} pt_map;

typedef struct {
    const pt_map *map;
    uint64_t key;
    size_t position;
} pt_map_search;

/* Each returns false if out of memory. Adding ends every search in progress. */
bool pt_map_reserve(pt_map *map, size_t total);
bool pt_map_add(pt_map *map, uint64_t key, size_t index);

/* Empties the map but keeps its memory, unless most of that was unused. */
void pt_map_clear(pt_map *map);

/* Leaves the map empty and usable. */
void pt_map_free(pt_map *map);

static inline pt_map_search pt_map_find(const pt_map *map, uint64_t key) {
    /* Addresses and small numbers are keys too, so the bits need spreading. */
    uint64_t mixed = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return (pt_map_search){map, key, (size_t)(map->keys_are_random ? key : mixed >> 32)};
}

static inline bool pt_map_next(pt_map_search *search, uint32_t *index) {
    const pt_map *map = search->map;
    while (map->capacity) {
        const pt_map_slot *slot = &map->slots[search->position++ & (map->capacity - 1)];
        if (!slot->index_plus_one)
            break;
        if (slot->key == search->key) {
            *index = slot->index_plus_one - 1;
            return true;
        }
    }
    return false;
}

/* Starts loading the slot for a key that is looked up a few steps later. */
static inline void pt_map_prefetch(const pt_map *map, uint64_t key) {
    if (map->capacity)
        pt_prefetch(&map->slots[pt_map_find(map, key).position & (map->capacity - 1)]);
}

/* For maps whose keys are unique. */
static inline bool pt_map_get(const pt_map *map, uint64_t key, uint32_t *index) {
    pt_map_search search = pt_map_find(map, key);
    return pt_map_next(&search, index);
}

#endif
