#include "model/table.h"

#include "model/waste.h"
#include "support/state.h"

#include <stdatomic.h>

/* As many mappings stay retired as have ever been live at once, and at least this many. */
enum { FEWEST_RETIRED = 4096 };

typedef struct {
    pt_mapping *oldest, *newest;
    size_t count;
} mapping_list;

static pt_device *devices[PT_DEVICE_LIMIT];
static pt_device_traits traits[PT_DEVICE_LIMIT];
static mapping_list live, retired;
static pt_mapping *spare; /* linked by `older`; never freed, so a stale serial can be read */
static size_t most_live;

#define MAPPING_OF(node, member) ((pt_mapping *)((char *)(node) - offsetof(pt_mapping, member)))

static void append(mapping_list *list, pt_mapping *mapping) {
    mapping->older = list->newest;
    mapping->newer = NULL;
    *(list->newest ? &list->newest->newer : &list->oldest) = mapping;
    list->newest = mapping;
    list->count++;
}

static void unlist(mapping_list *list, const pt_mapping *mapping) {
    *(mapping->older ? &mapping->older->newer : &list->oldest) = mapping->newer;
    *(mapping->newer ? &mapping->newer->older : &list->newest) = mapping->older;
    list->count--;
}

pt_device_traits *pt_table_traits(uint32_t number) { return &traits[number]; }

pt_device *pt_table_known_device(uint32_t number) {
    return number < PT_DEVICE_LIMIT ? devices[number] : NULL;
}

pt_device *pt_table_device(uint32_t number) {
    if (number >= PT_DEVICE_LIMIT || devices[number])
        return pt_table_known_device(number);
    pt_device *device = pt_new(sizeof *device);
    if (!device)
        return NULL;
    device->number = number;
    const pt_device_traits *known = &traits[number];
    pt_maps_device record = {.number = number,
                             .peak_site = PT_MAPS_NONE,
                             .estimated = known->estimated,
                             .rates = {known->rates[0], known->rates[1]}};
    device->record = pt_needed(pt_record_add(PT_MAPS_DEVICE, &record, sizeof record, known->type));
    return device->record ? devices[number] = device : NULL;
}

/* The row, ready to be changed. */
static pt_maps_row_state *edit_row(const pt_device *device, const pt_row *slot) {
    pt_maps_row *row = slot->record;
    uint64_t epoch = device->record->peak_epoch;
    if (row->saved_epoch != epoch) {
        row->saved = row->now;
        atomic_signal_fence(memory_order_release);
        row->saved_epoch = epoch;
    }
    return &row->now;
}

void pt_table_publish(const pt_mapping *mapping) {
    const pt_stay *stay = &mapping->stay;
    pt_maps_row_state *row = edit_row(mapping->device, mapping->slot);
    row->dynamic_count = stay->row.dynamic_count;
    row->hold_count = stay->row.hold_count;
    row->owed = stay->entered && !stay->inherited;
}

static void fill_row(const pt_mapping *mapping) {
    *edit_row(mapping->device, mapping->slot) = mapping->stay.row;
    pt_table_publish(mapping);
}

static pt_row *take_row(pt_device *device) {
    pt_row *row = device->spare_rows;
    if (row) {
        device->spare_rows = row->next_spare;
    } else if ((row = pt_new(sizeof *row))) {
        pt_maps_row empty = {.device = device->number};
        if (!(row->record = pt_needed(pt_record_add(PT_MAPS_ROW, &empty, sizeof empty, NULL))))
            return NULL;
    }
    return row;
}

pt_row *pt_table_show_row(pt_device *device, const pt_maps_row_state *state) {
    pt_row *slot = take_row(device);
    if (slot)
        *edit_row(device, slot) = *state;
    return slot;
}

void pt_table_hide_row(pt_device *device, pt_row *slot) {
    edit_row(device, slot)->kind = PT_ROW_EMPTY;
    slot->next_spare = device->spare_rows;
    device->spare_rows = slot;
}

static void take_peak(pt_device *device, uint32_t site) {
    device->record->peak_bytes = device->bytes;
    device->record->peak_site = site;
    device->record->peak_epoch++;
}

void pt_table_retake_peak(pt_device *device, const pt_site *site) {
    if (device->bytes == device->record->peak_bytes)
        take_peak(device, site->id);
}

static void discard(pt_mapping *mapping) {
    pt_waste_forget(mapping);
    mapping->holds_pointers = false;
    mapping->serial++;
    mapping->older = spare;
    spare = mapping;
}

static void end_retirement(pt_mapping *mapping) {
    unlist(&retired, mapping);
    pt_tree_remove(&mapping->device->retired, &mapping->by_host);
}

/* What a mapping is known by when it returns; zero if it is not worth remembering. */
static uintptr_t retirement_key(const pt_variable *variable, const pt_maps_row_state *row) {
    if (row->kind == PT_ROW_BLOCK)
        return ~(uintptr_t)(variable->declaration + row->size * UINT64_C(0x9e3779b97f4a7c15));
    return row->kind == PT_ROW_MAPPED ? (uintptr_t)row->host : 0;
}

static pt_mapping *retired_under(const pt_device *device, uintptr_t key) {
    pt_node *node = key ? pt_tree_at_or_before(device->retired, key) : NULL;
    return node && node->key == key ? MAPPING_OF(node, by_host) : NULL;
}

pt_mapping *pt_table_find_retired(const pt_device *device, uintptr_t host, uint64_t size) {
    pt_mapping *mapping = retired_under(device, host);
    return mapping && mapping->stay.row.size == size ? mapping : NULL;
}

static pt_mapping *take_retired(pt_device *device, uintptr_t key) {
    pt_mapping *mapping = retired_under(device, key);
    if (mapping)
        end_retirement(mapping);
    return mapping;
}

static pt_mapping *reuse_or_make(pt_device *device, uintptr_t key, uint64_t size) {
    pt_mapping *mapping = take_retired(device, key);
    if (mapping && mapping->stay.row.size == size)
        return mapping;
    if (mapping)
        discard(mapping);
    if (!(mapping = spare))
        return pt_new(sizeof *mapping);
    spare = mapping->older;
    return mapping;
}

/*
 * libomptarget forgets a mapping before it tells of freeing it, so another thread can map the same
 * range in between. The old mapping is then found only by its device address.
 */
static void index_by_host(pt_mapping *mapping) {
    pt_device *device = mapping->device;
    const pt_maps_row_state *row = &mapping->stay.row;
    for (pt_mapping *old; (old = pt_table_find(device, row->host, row->size, true));)
        pt_tree_remove(&device->by_host, &old->by_host);
    mapping->by_host.key = (uintptr_t)row->host;
    pt_tree_insert(&device->by_host, &mapping->by_host);
}

static void index_by_address(pt_mapping *mapping, uintptr_t address) {
    pt_node **tree = &mapping->device->by_address;
    pt_node *old = pt_tree_at_or_before(*tree, address);
    if (old && old->key == address)
        pt_tree_remove(tree, old);
    mapping->by_address.key = address;
    pt_tree_insert(tree, &mapping->by_address);
}

pt_mapping *pt_table_add(pt_device *device, const pt_variable *variable, const pt_stay *stay,
                         uintptr_t allocation) {
    pt_row *slot = take_row(device);
    pt_mapping *mapping =
        slot ? reuse_or_make(device, retirement_key(variable, &stay->row), stay->row.size) : NULL;
    if (!mapping)
        return NULL;
    mapping->device = device;
    mapping->variable = variable;
    mapping->slot = slot;
    mapping->serial++;
    mapping->stay = *stay;
    mapping->stay.row.variable = variable->id;
    mapping->stay.kernel_clock = device->kernel_clock;
    mapping->stay.fetch_clock = device->fetch_clock;
    if (stay->row.kind < PT_ROW_BLOCK)
        index_by_host(mapping);
    if (allocation)
        index_by_address(mapping, allocation);
    append(&live, mapping);
    if (live.count > most_live)
        most_live = live.count;

    fill_row(mapping);
    device->block_count += stay->row.kind == PT_ROW_BLOCK;
    device->bytes += stay->bytes;
    if (device->bytes > device->record->peak_bytes)
        take_peak(device, stay->row.site);
    return mapping;
}

void pt_table_place(pt_mapping *mapping, uintptr_t address) {
    /* The address was the same at the peak, only not yet known. */
    pt_maps_row *row = mapping->slot->record;
    if (row->saved.host == row->now.host && !row->saved.address)
        row->saved.address = address;
    row->now.address = mapping->stay.row.address = address;
    index_by_address(mapping, address);
}

void pt_table_remove(pt_mapping *mapping) {
    pt_device *device = mapping->device;
    pt_tree_remove(&device->by_host, &mapping->by_host);
    pt_tree_remove(&device->by_address, &mapping->by_address);
    unlist(&live, mapping);
    pt_table_hide_row(device, mapping->slot);
    device->block_count -= mapping->stay.row.kind == PT_ROW_BLOCK;
    device->bytes -= mapping->stay.bytes;
}

void pt_table_retire(pt_mapping *mapping) {
    uintptr_t key = retirement_key(mapping->variable, &mapping->stay.row);
    if (!key) {
        discard(mapping);
        return;
    }
    pt_mapping *replaced = take_retired(mapping->device, key);
    if (!replaced && retired.count >= FEWEST_RETIRED && retired.count >= most_live)
        end_retirement(replaced = retired.oldest);
    if (replaced)
        discard(replaced);
    mapping->by_host.key = key;
    pt_tree_insert(&mapping->device->retired, &mapping->by_host);
    append(&retired, mapping);
}

pt_mapping *pt_table_find(const pt_device *device, uintptr_t host, uint64_t size, bool partly) {
    pt_node *node = pt_tree_at_or_before(device->by_host, host);
    if (node) {
        pt_mapping *mapping = MAPPING_OF(node, by_host);
        uint64_t offset = host - node->key, length = mapping->stay.row.size;
        if (offset < length)
            return partly || size <= length - offset ? mapping : NULL;
    }
    if ((size && !partly) || !(node = pt_tree_after(device->by_host, host)))
        return NULL;
    pt_mapping *next = MAPPING_OF(node, by_host);
    return (size ? node->key - host < size : host >= next->stay.base) ? next : NULL;
}

pt_mapping *pt_table_find_address(const pt_device *device, uintptr_t address) {
    pt_node *node = pt_tree_at_or_before(device->by_address, address);
    if (!node || address - node->key >= MAPPING_OF(node, by_address)->stay.bytes)
        return NULL;
    return MAPPING_OF(node, by_address);
}

void pt_table_inherit(void) {
    for (pt_mapping *mapping; (mapping = retired.oldest); discard(mapping))
        end_retirement(mapping);
    for (pt_mapping *mapping = live.oldest; mapping; mapping = mapping->newer) {
        mapping->stay.inherited = true;
        mapping->stay.repeated = false;
        pt_waste_forget(mapping);
        fill_row(mapping);
    }
    for (size_t i = 0; i < PT_DEVICE_LIMIT; i++)
        if (devices[i])
            take_peak(devices[i], PT_MAPS_NONE);
}

void pt_table_exit(void) {
    for (pt_mapping *mapping = live.oldest; mapping; mapping = mapping->newer)
        pt_waste_settle_transfers(mapping);
}
