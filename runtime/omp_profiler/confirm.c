#include "confirm.h"

#include "devices.h"
#include "globals.h"
#include "own_calls.h"
#include "references.h"
#include "support/real.h"

enum {
    /* Up to this size, a look costs too little to wait for a reason. */
    CHEAP_SIZE = 4 << 20,
    /*
     * What a process may read back at frees before any repeat is seen, and one read's least share.
     */
    SPECULATION_BUDGET = 256 << 20,
    LEAST_CHARGE = 64 << 10,
};

/*
 * A sample of the runs would miss a change that happens now and then. So while a repeat still looks
 * like waste, a large one is always checked. So is a small one, unless its construct runs in a
 * tight loop with no kernel that is new.
 */
static bool is_due(const pt_held *held, const pt_site *site, uint64_t run, pt_activity direction) {
    const pt_copy *copy = &held->copy;
    return pt_is_due(run, copy->size) ||
           (held->repeated && !copy->usage->counts->evidence[direction].refuted &&
            (copy->size >= PT_LARGE_COPY || site->is_spaced ||
             held->kernel_clock < copy->mapping->device->new_kernel_clock));
}

/* Takes the lock and keeps it, if there is a range that was last copied by this very route. */
static pt_held *lock_range(const pt_call *call, uintptr_t host, uint64_t size, uintptr_t address) {
    if (!size || !pt_lock())
        return NULL;
    pt_mapping *mapping = address ? pt_table_find_address(call->device, address)
                                  : pt_table_find(call->device, host, size, false);
    pt_held *held = NULL;
    if (mapping) {
        const pt_maps_row_state *row = &mapping->stay.row;
        pt_copy route = {.host = host,
                         .offset = address ? address - row->address : host - row->host,
                         .size = size};
        held = pt_waste_find(mapping, &route);
    }
    if (!held)
        pt_unlock();
    return held;
}

/* Needs the lock, and releases it for the time of the reading. False if it is then lost. */
static bool examine_device(const pt_held *held, uint64_t call) {
    pt_copy copy = held->copy;
    pt_mapping *mapping = copy.mapping;
    uint64_t serial = mapping->serial, clock = mapping->device->kernel_clock;
    pt_maps_row_state row = mapping->stay.row;
    uint32_t device = mapping->device->number;
    bool on_host = !mapping->device->record->estimated; /* only host devices are timed directly */
    pt_unlock();
    /* Without OMPT, the table's address may be missing or out of date. */
    if (!pt_tool_is_connected() && row.kind < PT_ROW_BLOCK) {
        __typeof__(&omp_get_mapped_ptr) address_of = PT_REAL(omp_get_mapped_ptr);
        row.address = address_of ? (uintptr_t)address_of((void *)row.host, (int)device) : 0;
    }
    pt_content content = row.address
                             ? pt_read_back(device, on_host, row.address + copy.offset, copy.size)
                             : (pt_content){0};
    if (!pt_lock())
        return false;
    if (content.known && mapping->serial == serial)
        pt_waste_saw_device(&copy, content, clock, call);
    return true;
}

PT_COLD void pt_confirm_send(pt_call *call, uintptr_t host, uint64_t size, uintptr_t address) {
    pt_held *held = lock_range(call, host, size, address);
    if (!held)
        return;
    const pt_stay *stay = &held->copy.mapping->stay;
    /* A map clause does not promise that its data is present, so another thread may free it. */
    bool stays = call->phase == PT_UPDATING || stay->thread == &pt_current_call ||
                 stay->row.dynamic_count == PT_MAPS_INFINITE;
    bool in_doubt = stays && is_due(held, call->site, call->run, PT_ACTIVITY_TO_DEVICE) &&
                    pt_waste_is_in_doubt(held);
    pt_content expected = held->content;
    pt_unlock();
    if (in_doubt && pt_same_content(pt_read_host(host, size), expected) &&
        (held = lock_range(call, host, size, address)) && examine_device(held, call->id))
        pt_unlock();
}

PT_COLD void pt_confirm_fetch(pt_call *call, uintptr_t host, uint64_t size, uintptr_t address) {
    pt_held *held = lock_range(call, host, size, address);
    if (!held)
        return;
    bool in_doubt = held->copy.call != call->id &&
                    is_due(held, call->site, call->run, PT_ACTIVITY_FROM_DEVICE) &&
                    (held->to_device || held->repeated || size <= CHEAP_SIZE);
    pt_unlock();
    if (!in_doubt)
        return;
    pt_content content = pt_read_host(host, size);
    if ((held = lock_range(call, host, size, address))) {
        held->seen_by = call->id;
        held->host_changed = !pt_same_content(content, held->content);
        pt_unlock();
    }
}

static bool is_plain_copy(const pt_item *item, uint64_t direction) {
    return item->type & direction && pt_is_mapped_item(item) && !(item->type & PT_MAP_STRIDED);
}

PT_COLD void pt_confirm_sends(pt_call *call, size_t first) {
    for (const pt_item *item = call->items + first; item < call->items + call->count; item++)
        if (is_plain_copy(item, PT_MAP_TO) &&
            (call->phase == PT_UPDATING ||
             (call->phase == PT_ENTERING && item->type & PT_MAP_ALWAYS)))
            pt_confirm_send(call, item->begin, item->size, 0);
}

/* With the lock: the item's mapping, if leaving the construct may end it. */
static pt_mapping *ending_mapping(const pt_call *call, const pt_item *item) {
    pt_mapping *mapping = pt_is_mapped_item(item) ? pt_mapping_of(call, item) : NULL;
    if (!mapping || mapping->stay.row.kind != PT_ROW_MAPPED)
        return NULL;
    uint64_t references = (uint64_t)mapping->stay.row.dynamic_count + mapping->stay.row.hold_count;
    return references <= 1 || item->type & PT_MAP_DELETE ? mapping : NULL;
}

PT_COLD void pt_confirm_fetches(pt_call *call, size_t first) {
    for (const pt_item *item = call->items + first; item < call->items + call->count; item++) {
        if (!pt_lock())
            return;
        pt_mapping *ending = call->phase == PT_UPDATING ? NULL : ending_mapping(call, item);
        pt_unlock();
        if (is_plain_copy(item, PT_MAP_FROM)) {
            if (ending || call->phase == PT_UPDATING || item->type & PT_MAP_ALWAYS)
                pt_confirm_fetch(call, item->begin, item->size, 0);
        } else if (ending && call->inferred && call->kind == PT_SITE_EXIT_DATA) {
            pt_confirm_last(ending); /* since nothing will tell of its being freed */
        }
    }
}

/*
 * When a mapping is freed, nobody knows yet whether its content will be sent again. A repeat is
 * reason enough to look. Without one, a limited budget goes to the first stays of small mappings,
 * and of those that last for one kernel, which is the usual mistake.
 */
static bool deserves_last_look(const pt_held *held, bool spend) {
    static uint64_t spent;
    const pt_stay *stay = &held->copy.mapping->stay;
    uint64_t size = held->copy.size, charge = size < LEAST_CHARGE ? LEAST_CHARGE : size;
    uint64_t stays = stay->owner->counts->activity[PT_ACTIVITY_ALLOCATION].count;
    if (held->repeated)
        return is_due(held, stay->owner->site, stay->owner->site->record->counts.calls,
                      PT_ACTIVITY_TO_DEVICE);
    if (stays > 2 || charge > SPECULATION_BUDGET - spent ||
        (size > CHEAP_SIZE && stay->owner->site->record->kind != PT_SITE_TARGET))
        return false;
    spent += spend ? charge : 0;
    return true;
}

PT_COLD void pt_confirm_last(pt_mapping *mapping) {
    if (!pt_lock())
        return;
    const pt_held *held;
    for (size_t i = 0; mapping->stay.owner && (held = pt_waste_range(mapping, i)); i++)
        if (pt_waste_is_in_doubt(held) && deserves_last_look(held, true) &&
            !examine_device(held, 0))
            return;
    pt_unlock();
}

static bool contains(const pt_item *item, uintptr_t address) {
    return address - item->begin < item->size;
}

/* Whether the runtime would treat `other` differently if it found `item` mapped already. */
static bool depends_on(const pt_call *call, const pt_item *other, const pt_item *item) {
    if (other->has_mapper ||
        (other->type & (PT_MAP_POINTEE | PT_MAP_ATTACH) && contains(item, other->base)))
        return true;
    if (other->type & PT_MAP_ATTACH)
        return contains(item, other->begin) &&
               pt_table_find(call->device, other->base, sizeof(void *), false);
    return !(other->type & PT_MAP_LITERAL) &&
           (contains(item, other->begin) || contains(other, item->begin));
}

/* Needs the lock. */
static bool should_hold(const pt_call *call, const pt_item *item) {
    const pt_held *held = item->made ? pt_waste_range(item->made, 0) : NULL;
    if (!held || (item->type & ~PT_MAP_IMPLICIT) != (PT_MAP_TO | PT_MAP_PARAMETER) ||
        !deserves_last_look(held, false))
        return false;
    for (const pt_item *other = call->items; other < call->items + call->own_count; other++)
        if (other != item && depends_on(call, other, item))
            return false;
    return true;
}

static void map_alone(pt_omp_data_call *function, const pt_call *call, const pt_item *item,
                      int64_t type) {
    void *base = (void *)item->base, *begin = (void *)item->begin;
    int64_t size = (int64_t)item->size;
    const char *name = item->name;
    function(call->location, call->device->number, 1, &base, &begin, &size, &type,
             name ? &name : NULL, NULL);
}

PT_COLD void pt_confirm_hold(pt_call *call, const pt_construct *construct) {
    if (construct->nowait || !PT_REAL(omp_get_mapped_ptr))
        return;
    call->location = construct->location;
    for (pt_item *item = call->items; item < call->items + call->own_count; item++) {
        if (!pt_lock())
            return;
        item->held = !pt_globals_share_memory() && should_hold(call, item);
        pt_unlock();
        if (item->held)
            map_alone(PT_REAL(__tgt_target_data_begin_mapper), call, item, PT_MAP_TO);
    }
}

PT_COLD void pt_confirm_release(pt_call *call) {
    for (const pt_item *item = call->items; item < call->items + call->own_count; item++) {
        if (!item->held)
            continue;
        pt_confirm_last(item->made);
        map_alone(PT_REAL(__tgt_target_data_end_mapper), call, item, 0);
    }
}
