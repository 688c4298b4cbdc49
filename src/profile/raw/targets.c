#include "profile/raw/targets.h"

static uint64_t load_pointer(const pt_record_reader *reader, const uint8_t *at) {
    return reader->pointer_size == 8 ? pt_load64(at, reader->big_endian)
                                     : pt_load32(at, reader->big_endian);
}

static uint64_t function_address(const pt_raw_part *part, size_t record) {
    return load_pointer(&part->reader,
                        pt_record_bytes(part, record) + part->reader.layout.function_address);
}

/* Of functions that the linker folded into one address, the first stands for all. */
pt_error *pt_index_functions(const pt_raw_part *part, pt_function_index *index) {
    PT_TRY_ALLOC(pt_map_reserve(&index->by_distance, part->record_count / 2));
    for (size_t i = 0; i < part->record_count; i++) {
        uint64_t address = function_address(part, i);
        if (address == 0)
            continue;
        if (index->by_distance.count == 0)
            index->origin = i;
        uint64_t distance = address - function_address(part, index->origin);
        uint32_t earlier;
        if (!pt_map_get(&index->by_distance, distance, &earlier))
            PT_TRY_ALLOC(pt_map_add(&index->by_distance, distance, i));
    }
    return NULL;
}

static bool find_function(const pt_raw_part *part, const pt_function_index *index, uint64_t address,
                          uint32_t *record) {
    return index->by_distance.count &&
           pt_map_get(&index->by_distance, address - function_address(part, index->origin),
                      record) &&
           function_address(part, *record) == address;
}

/*
 * The index of the binary's first run serves all others, except for a function that the dynamic
 * linker has resolved to another module: its distance changes from run to run. Then this run gets
 * its own.
 */
static pt_error *resolve_function(pt_raw_targets *targets, uint64_t *value) {
    uint32_t record;
    bool found = find_function(targets->part, targets->usual, *value, &record);
    if (!found && !targets->has_own) {
        PT_TRY(pt_index_functions(targets->part, &targets->own));
        targets->has_own = true;
    }
    found = found || find_function(targets->part, &targets->own, *value, &record);
    *value = found ? pt_record_name_md5(targets->part, record) : 0;
    return NULL;
}

static pt_error *index_vtables(pt_raw_targets *targets) {
    const pt_raw_part *part = targets->part;
    size_t record_size = pt_vtable_record_size(part->reader.pointer_size);
    for (size_t offset = 0; offset < part->vtables.size; offset += record_size) {
        uint64_t address =
            load_pointer(&part->reader, part->vtables.data + offset + PT_VTABLE_ADDRESS);
        PT_TRY_ALLOC(PT_PUSH(&targets->vtables, (pt_keyed){address, offset}));
    }
    PT_TRY_ALLOC(pt_sort_keyed(targets->vtables.items, targets->vtables.count));
    return NULL;
}

/* An object points somewhere inside its vtable, not at the start. */
static pt_error *resolve_vtable(pt_raw_targets *targets, uint64_t *value) {
    if (targets->vtables.count == 0)
        PT_TRY(index_vtables(targets));
    uint64_t address = *value;
    size_t starting_before = 0;
    for (size_t high = targets->vtables.count; starting_before < high;) {
        size_t middle = starting_before + (high - starting_before) / 2;
        if (targets->vtables.items[middle].key <= address)
            starting_before = middle + 1;
        else
            high = middle;
    }
    *value = 0;
    if (starting_before == 0)
        return NULL;
    const pt_record_reader *reader = &targets->part->reader;
    pt_keyed vtable = targets->vtables.items[starting_before - 1];
    const uint8_t *record = targets->part->vtables.data + vtable.value;
    uint32_t size =
        pt_load32(record + PT_VTABLE_ADDRESS + reader->pointer_size, reader->big_endian);
    if (vtable.key && address - vtable.key < size)
        *value = pt_load64(record, reader->big_endian);
    return NULL;
}

pt_error *pt_resolve_target(pt_raw_targets *targets, pt_value_kind kind, uint64_t *value) {
    return kind == PT_VALUE_VTABLE ? resolve_vtable(targets, value)
                                   : resolve_function(targets, value);
}

void pt_raw_targets_free(pt_raw_targets *targets) {
    pt_map_free(&targets->own.by_distance);
    PT_VECTOR_FREE(&targets->vtables);
}
