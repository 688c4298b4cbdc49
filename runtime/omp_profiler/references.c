#include "references.h"

#include "model/activity.h"

pt_mapping *pt_mapping_of(const pt_call *call, const pt_item *item) {
    if (item->made && call->phase == PT_ENTERING)
        return item->made;
    return pt_table_find(call->device, item->begin, item->size, item->type & PT_MAP_IMPLICIT);
}

static uint32_t *count_for(pt_maps_row_state *row, const pt_item *item) {
    return item->type & PT_MAP_HOLD ? &row->hold_count : &row->dynamic_count;
}

static pt_mapping *add_mapping(pt_call *call, const pt_item *item, pt_stay *stay,
                               uintptr_t allocation, pt_interval interval) {
    if (!stay->owner)
        return NULL;
    stay->row.kind = PT_ROW_MAPPED;
    /* The runtime pads the front of a partly mapped struct, to keep its members aligned. */
    stay->row.address = allocation ? allocation + stay->bytes - stay->row.size : 0;
    *count_for(&stay->row, item) = 1;
    stay->creator = call->id;
    stay->thread = (const void *)&pt_current_call;
    return pt_count_allocation(call->device, stay, allocation, interval);
}

pt_mapping *pt_map_item(pt_call *call, pt_item *item, uintptr_t allocation, uint64_t bytes,
                        pt_interval interval) {
    pt_stay stay = {.row = {.host = item->begin, .size = item->size},
                    .base = item->type & PT_MAP_POINTEE ? item->begin : item->base,
                    .bytes = bytes,
                    .owner = pt_usage_of(call, item)};
    return add_mapping(call, item, &stay, allocation, interval);
}

pt_mapping *pt_map_pointer(pt_call *call, const pt_item *item, uintptr_t allocation,
                           pt_interval interval) {
    pt_stay stay = {.row = {.host = item->base, .size = sizeof(void *)},
                    .base = item->base,
                    .bytes = sizeof(void *),
                    .owner = pt_item_usage(call->site, PT_VARIABLE_POINTERS, NULL, 0)};
    return add_mapping(call, item, &stay, allocation, interval);
}

/* A member shares its struct's count, but what it points to has its own. */
static bool has_own_count(const pt_item *item) {
    return !(item->type & PT_MAP_MEMBER) || item->type & PT_MAP_POINTEE;
}

/*
 * libomptarget never counts a mapper's first component, and so never frees it. That is no fault of
 * the program, which is why `entered` is kept apart from the runtime's counts.
 */
bool pt_raises_count(const pt_item *item) { return has_own_count(item) && !item->opens_mapper; }

static bool is_being_made(const pt_call *call, const pt_mapping *mapping) {
    return mapping->stay.creator == call->id && !mapping->stay.counted;
}

static void take(const pt_call *call, pt_mapping *mapping, const pt_item *item, bool raises) {
    uint32_t *count = count_for(&mapping->stay.row, item);
    if (is_being_made(call, mapping))
        mapping->stay.counted = true;
    else if (raises && *count != PT_MAPS_INFINITE)
        ++*count;
    pt_table_publish(mapping);
}

void pt_take_references(pt_call *call, const pt_item *item) {
    if (item->type & PT_MAP_POINTEE) {
        pt_mapping *pointer = pt_table_find(call->device, item->base, sizeof(void *), false);
        if (pointer)
            take(call, pointer, item, !(item->type & PT_MAP_MEMBER) && !item->opens_mapper);
    }
    pt_mapping *mapping = pt_mapping_of(call, item);
    /* An empty item that comes before the one that makes the mapping has found nothing. */
    if (!mapping || (!item->size && is_being_made(call, mapping)))
        return;
    mapping->stay.entered += has_own_count(item) && mapping->stay.row.kind == PT_ROW_MAPPED;
    take(call, mapping, item, pt_raises_count(item));
}

bool pt_drop_reference(pt_mapping *mapping, const pt_item *item) {
    pt_stay *stay = &mapping->stay;
    uint32_t *count = count_for(&stay->row, item);
    if (*count == PT_MAPS_INFINITE)
        return false;
    if (item->type & PT_MAP_DELETE) {
        *count = 1;
        stay->entered = item->type & PT_MAP_HOLD ? 1 : 1 + stay->row.hold_count;
    }
    bool last = *count == 1 && (uint64_t)stay->row.dynamic_count + stay->row.hold_count == 1;
    if (*count && pt_raises_count(item))
        --*count;
    if (stay->entered && has_own_count(item))
        stay->entered--;
    pt_table_publish(mapping);
    return last;
}

/* A block has no name until a kernel receives it through is_device_ptr. */
static void name_block(pt_call *call, pt_item *item) {
    pt_mapping *block = pt_table_find_address(call->device, item->begin);
    if (!block || block->stay.row.kind != PT_ROW_BLOCK || block->stay.named)
        return;
    const pt_variable_usage *usage = pt_usage_of(call, item);
    if (!usage || !usage->variable->declaration)
        return;
    pt_maps_variable *record = block->variable->record;
    if (record->alias == PT_MAPS_NONE)
        record->alias = usage->variable->id;
    record->ambiguous |= record->alias != usage->variable->id;
    block->stay.named = true;
}

static bool is_reached_through_pointer(const pt_call *call, const pt_item *item) {
    if (!(item->type & (PT_MAP_POINTEE | PT_MAP_ATTACH)))
        return false;
    pt_mapping *holder = pt_table_find(call->device, item->base, sizeof(void *), false);
    if (holder)
        holder->holds_pointers = true;
    return holder || item->type & (PT_MAP_POINTEE | PT_MAP_PRIVATE);
}

void pt_note_reach(pt_call *call) {
    bool is_kernel = call->kind == PT_SITE_TARGET;
    for (size_t i = 0; i < call->count; i++) {
        pt_item *item = &call->items[i];
        if ((item->type & (PT_MAP_LITERAL | PT_MAP_POINTEE)) == PT_MAP_LITERAL) {
            if (call->device->block_count)
                name_block(call, item);
            continue;
        }
        /* Compilers do not pass a kernel what it maps but never mentions. */
        bool passed =
            is_kernel && (item->type & (PT_MAP_PARAMETER | PT_MAP_MEMBER) || i >= call->own_count);
        bool reachable = is_reached_through_pointer(call, item) || passed;
        bool escaped = item->type & PT_MAP_RETURNS_ADDRESS;
        if (!reachable && !escaped)
            continue;
        uint64_t size = pt_is_mapped_item(item) ? item->size : 0;
        pt_mapping *mapping =
            item->made ? item->made : pt_table_find(call->device, item->begin, size, true);
        if (mapping) {
            mapping->stay.reachable |= reachable;
            mapping->stay.escaped |= escaped;
        }
    }
}
