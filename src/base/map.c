#include "base/map.h"

#include "base/arena.h"

static void insert(pt_map *map, pt_map_slot slot) {
    size_t mask = map->capacity - 1;
    size_t position = pt_map_find(map, slot.key).position;
    while (map->slots[position & mask].index_plus_one)
        position++;
    map->slots[position & mask] = slot;
    map->count++;
}

/* Linear probing slows sharply above this load. */
static size_t usable_slots(size_t capacity) { return capacity / 8 * 5; }

bool pt_map_reserve(pt_map *map, size_t total) {
    if (total <= usable_slots(map->capacity))
        return true;
    if (total > UINT32_MAX / 32)
        return false;
    pt_map grown = {.capacity = 16, .keys_are_random = map->keys_are_random};
    while (usable_slots(grown.capacity) < total)
        grown.capacity *= 2;
    grown.slots = pt_alloc_large(grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return false;
    memset(grown.slots, 0, grown.capacity * sizeof *grown.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].index_plus_one)
            insert(&grown, map->slots[i]);
    free(map->slots);
    *map = grown;
    return true;
}

bool pt_map_add(pt_map *map, uint64_t key, size_t index) {
    if (index >= UINT32_MAX || !pt_map_reserve(map, map->count + 1))
        return false;
    insert(map, (pt_map_slot){key, (uint32_t)index + 1});
    return true;
}

void pt_map_clear(pt_map *map) {
    if (map->count <= map->capacity / 16)
        pt_map_free(map);
    else
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void pt_map_free(pt_map *map) {
    free(map->slots);
    *map = (pt_map){0};
}
