#include "observed.h"

#include "copies.h"
#include "model/activity.h"
#include "own_calls.h"
#include "references.h"

enum { MOST_PADDING = 16 };

typedef bool item_test(const pt_item *item, const pt_operation *operation);

/*
 * The runtime takes the items in order, or in reverse, so searching outwards from the last match
 * keeps a mapper with a million components from taking quadratic time.
 */
static pt_item *find_item(pt_call *call, item_test *matches, const pt_operation *operation) {
    for (size_t distance = 0; distance < call->count; distance++) {
        size_t sides[] = {call->last_match + distance, call->last_match - distance - 1};
        for (size_t i = 0; i < 2; i++) {
            if (sides[i] < call->count && matches(&call->items[sides[i]], operation)) {
                call->last_match = sides[i];
                return &call->items[sides[i]];
            }
        }
    }
    return NULL;
}

static bool has_storage(const pt_item *item) {
    return item->size && (pt_is_mapped_item(item) || item->type & PT_MAP_PRIVATE);
}

static bool allocates_itself(const pt_item *item, const pt_operation *operation) {
    return item->begin == operation->host && operation->size - item->size < MOST_PADDING &&
           has_storage(item) && (!(item->type & PT_MAP_MEMBER) || item->type & PT_MAP_POINTEE);
}

static bool allocates_pointer(const pt_item *item, const pt_operation *operation) {
    return item->base == operation->host && operation->size == sizeof(void *) &&
           item->type & PT_MAP_POINTEE && pt_is_mapped_item(item);
}

static bool allocates(const pt_item *item, const pt_operation *operation) {
    return allocates_itself(item, operation) || allocates_pointer(item, operation);
}

static bool allocates_member(const pt_item *item, const pt_operation *operation) {
    return item->begin == operation->host && item->size == operation->size && has_storage(item);
}

static bool is_copied(const pt_item *item, const pt_operation *operation) {
    return item->begin == operation->host && item->size == operation->size &&
           item->type & (PT_MAP_TO | PT_MAP_FROM) && pt_is_mapped_item(item);
}

/* The one item that the runtime has packed, or a stand-in for them all. */
static pt_variable_usage *packed_usage(pt_call *call, uint64_t size) {
    for (pt_item *item = call->items; item < call->items + call->own_count; item++)
        if (item->type & PT_MAP_PRIVATE && item->type & PT_MAP_TO && item->size == size)
            return pt_usage_of(call, item);
    return pt_item_usage(call->site, PT_VARIABLE_PACKED, NULL, 0);
}

PT_NOINLINE static void allocate_outside_table(pt_call *call, pt_item *item,
                                               const pt_operation *operation) {
    pt_stay stay = {
        .row = {.address = operation->address, .size = operation->size, .kind = PT_ROW_PRIVATE},
        .bytes = operation->size,
        .escaped = true};
    if (item)
        stay.owner = pt_usage_of(call, item);
    else if (call->kind == PT_SITE_TARGET)
        stay.owner = packed_usage(call, operation->size);
    else
        stay.owner = pt_block_usage(call->site);
    if (stay.owner)
        pt_count_allocation(call->device, &stay, operation->address, operation->interval);
}

void pt_observe_allocation(pt_call *call, const pt_operation *operation) {
    if (!operation->address || !pt_lock())
        return;
    pt_item *item = find_item(call, allocates, operation);
    if (!item)
        item = find_item(call, allocates_member, operation);
    if (!item || item->type & PT_MAP_PRIVATE)
        allocate_outside_table(call, item, operation);
    else if (item->begin == operation->host)
        item->made =
            pt_map_item(call, item, operation->address, operation->size, operation->interval);
    else
        pt_map_pointer(call, item, operation->address, operation->interval);
    pt_unlock();
}

PT_NOINLINE pt_copy pt_copy_at_address(pt_call *call, const pt_operation *operation) {
    pt_copy copy = {.size = operation->size, .host = operation->host};
    pt_mapping *mapping = pt_table_find_address(call->device, operation->address);
    if (!mapping) {
        copy.usage = pt_item_usage(call->site, PT_VARIABLE_OTHER, NULL, 0);
        return copy;
    }
    copy.usage = pt_usage_of_variable(call->site, mapping->variable);
    if (mapping->stay.row.kind != PT_ROW_PRIVATE) {
        copy.mapping = mapping;
        copy.offset = operation->address - mapping->stay.row.address;
    }
    return copy;
}

/* A strided item is copied in pieces, none of which starts where the item does. */
static pt_variable_usage *piece_usage(pt_call *call, const pt_mapping *mapping) {
    for (pt_item *item = call->items; item < call->items + call->own_count; item++)
        if (item->type & PT_MAP_STRIDED &&
            pt_table_find(call->device, item->base, 0, true) == mapping)
            return pt_usage_of(call, item);
    return pt_usage_of_variable(call->site, mapping->variable);
}

static pt_copy copy_in_construct(pt_call *call, const pt_operation *operation) {
    pt_copy copy = {.host = operation->host, .size = operation->size};
    pt_mapping *mapping = pt_table_find(call->device, operation->host, operation->size, true);
    if (mapping) {
        pt_item *item = find_item(call, is_copied, operation);
        const pt_maps_row_state *row = &mapping->stay.row;
        copy.offset = operation->host - row->host;
        if (!row->address || row->address + copy.offset == operation->address) {
            copy.mapping = copy.offset < row->size ? mapping : NULL;
            copy.usage = item ? pt_usage_of(call, item) : piece_usage(call, mapping);
            return copy;
        }
    }
    /* What is left comes from the runtime's own buffers, or goes to a kernel's private copy. */
    mapping = pt_table_find_address(call->device, operation->address);
    if (mapping && mapping->stay.row.kind == PT_ROW_PRIVATE)
        copy.usage = mapping->stay.owner;
    else if (mapping || operation->size == sizeof(void *))
        copy.usage = pt_item_usage(call->site, PT_VARIABLE_POINTERS, NULL, 0);
    else
        copy.usage = pt_item_usage(call->site, PT_VARIABLE_OTHER, NULL, 0);
    return copy;
}

void pt_observe_copy(pt_call *call, pt_activity direction, const pt_operation *operation) {
    /*
     * Another call's host buffer may be the runtime's own, and gone before the copy is known done.
     */
    bool in_construct = call->kind <= PT_SITE_UPDATE;
    bool sent = direction == PT_ACTIVITY_TO_DEVICE;
    /* A source holds the data from the start, and a kernel's results may soon overwrite it. */
    pt_content content = pt_read_host(operation->host, sent && in_construct ? operation->size : 0);
    if (!pt_lock())
        return;
    pt_copy copy =
        in_construct ? copy_in_construct(call, operation) : pt_copy_at_address(call, operation);
    if (!in_construct)
        copy.host = 0;
    if (sent)
        pt_copy_sent(call, &copy, content, operation->interval);
    else
        pt_copy_fetching(call, &copy, operation->interval);
    pt_unlock();
}

PT_HOT PT_NOINLINE pt_mapping *pt_observe_freeing(int device_number, uintptr_t address,
                                                  bool *examine) {
    *examine = false;
    if (!pt_lock())
        return NULL;
    const pt_device *device = pt_table_known_device((uint32_t)device_number);
    pt_mapping *mapping = device ? pt_table_find_address(device, address) : NULL;
    if (mapping && mapping->by_address.key == address && mapping->stay.owner) {
        pt_table_remove(mapping);
        *examine = mapping->ranges &&
                   pt_may_be_due(device, mapping->stay.owner->site, mapping->stay.kernel_clock);
    } else {
        mapping = NULL;
    }
    pt_unlock();
    return mapping;
}

void pt_observe_freed(pt_mapping *mapping, pt_interval interval) {
    if (mapping && pt_lock()) {
        pt_count_free(mapping, interval);
        pt_unlock();
    }
}
