#include "posix/targets.h"

#include "core/write.h"
#include "posix/records.h"
#include "posix/system.h"

#include <string.h>

enum { SMALLEST_PAGE = 4096 };

typedef struct {
    uintptr_t address;
    uintptr_t size;
    uintptr_t key;
} outsider;

static uintptr_t base;
static size_t span;
static pt_range table; /* of outsiders, by address */
static size_t outsider_count;
static uintptr_t next_key;

static bool note_target(uintptr_t address, size_t size, uint64_t place, uint64_t *identity) {
    if (!address || address - base < span)
        return true;
    if ((outsider_count + 1) * sizeof(outsider) > table.size &&
        !pt_grow(&table, 2 * table.size + SMALLEST_PAGE))
        return false;
    ((outsider *)table.begin)[outsider_count++] = (outsider){address, size, next_key};
    next_key += size;
    *identity = pt_hash_word(*identity, place);
    return true;
}

static bool is_after(const outsider *a, const outsider *b) {
    return a->address != b->address ? a->address > b->address : a->key > b->key;
}

/* Shell's method: qsort would call the host's allocator. */
static void sort_outsiders(outsider *items) {
    for (size_t gap = outsider_count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (size_t i = gap; i < outsider_count; i++) {
            outsider item = items[i];
            size_t place = i;
            for (; place >= gap && is_after(&items[place - gap], &item); place -= gap)
                items[place] = items[place - gap];
            items[place] = item;
        }
    }
}

bool pt_index_targets(const pt_module *module, const pt_image *image, bool has_outsiders,
                      uint64_t *identity) {
    base = image->base;
    span = image->span;
    next_key = span + SMALLEST_PAGE;
    for (size_t at = 0; has_outsiders && at < module->records.size; at += module->layout.size) {
        const uint8_t *record = module->records.begin + at;
        if (!note_target(*pt_address_at(record, module->layout.function_address), 1,
                         *(const pt_any_u64 *)record, identity))
            return false;
    }
    for (size_t at = 0; at < module->vtables.size; at += pt_vtable_record_size(sizeof(void *))) {
        const uint8_t *vtable = module->vtables.begin + at;
        size_t size = *(const pt_any_u32 *)(vtable + PT_VTABLE_ADDRESS + sizeof(void *));
        if (!note_target(*pt_address_at(vtable, PT_VTABLE_ADDRESS), size,
                         *(const pt_any_u64 *)vtable, identity))
            return false;
    }
    sort_outsiders((outsider *)table.begin);
    return true;
}

uintptr_t pt_target_key(uintptr_t address) {
    if (address > base && address - base < span)
        return address - base;
    const outsider *items = (const outsider *)table.begin;
    size_t below = 0; /* how many start at or before the address */
    for (size_t above = outsider_count; below < above;) {
        size_t middle = below + (above - below) / 2;
        if (items[middle].address <= address)
            below = middle + 1;
        else
            above = middle;
    }
    if (below && address - items[below - 1].address < items[below - 1].size)
        return items[below - 1].key + (address - items[below - 1].address);
    return span + address % SMALLEST_PAGE;
}

static void replace_by_key(pt_any_address *address) {
    if (*address)
        *address = span ? pt_target_key(*address) : 0;
}

void pt_write_keyed_records(const pt_module *module, pt_sink *sink) {
    static uint8_t batch[4 * SMALLEST_PAGE];
    pt_module part = *module;
    size_t batch_size = sizeof batch - sizeof batch % module->layout.size;
    for (size_t at = 0; at < module->records.size; at += batch_size) {
        size_t left = module->records.size - at;
        part.records = (pt_range){batch, left < batch_size ? left : batch_size};
        memcpy(batch, module->records.begin + at, part.records.size);
        PT_FOR_EACH_RECORD(record, &part) {
            replace_by_key(pt_address_at(record, module->layout.function_address));
            *pt_address_at(record, module->layout.values) = 0;
        }
        pt_sink_put(sink, batch, part.records.size);
    }
}

bool pt_key_vtables(pt_module *module) {
    pt_range originals = module->vtables;
    if (!pt_allocate(&module->vtables, originals.size))
        return false;
    for (size_t at = 0; at < originals.size; at += pt_vtable_record_size(sizeof(void *))) {
        memcpy(module->vtables.begin + at, originals.begin + at,
               pt_vtable_record_size(sizeof(void *)));
        replace_by_key(pt_address_at(module->vtables.begin + at, PT_VTABLE_ADDRESS));
    }
    return true;
}
