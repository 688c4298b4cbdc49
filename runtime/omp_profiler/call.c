#include "call.h"

#include "globals.h"

#include <stdlib.h>
#include <string.h>

_Thread_local pt_call *pt_current_call;

/*
 * Reading the clock around each step would slow a very brief construct by a tenth. So once one has
 * run often, only its total is always timed, and its steps in a sample of the runs.
 */
static unsigned step_weight(const pt_maps_site_counts *counts) {
    enum { ALWAYS_TIMED = 1000, BRIEF_TICKS = 30000, PERIOD = 31 };
    if (counts->calls <= ALWAYS_TIMED || counts->ticks > counts->calls * BRIEF_TICKS ||
        pt_options & (PT_MAPS_WITH_EVENTS | PT_MAPS_WITH_TIMELINE))
        return 1;
    return counts->calls % PERIOD ? 0 : PERIOD;
}

bool pt_call_start(pt_call *call, pt_site *site) {
    static uint64_t last_id;
    pt_device *device = site ? pt_table_device(site->record->device) : NULL;
    if (!device)
        return false;
    /* Field by field: clearing the inline arrays would cost more than all the rest. */
    call->outer = pt_current_call;
    call->device = device;
    call->site = site;
    call->kind = site->record->kind;
    call->phase = PT_UPDATING;
    call->id = ++last_id;
    call->inferred = call->replayed = call->recording = false;
    call->mappers_to_enter = 0;
    call->items = call->inline_items;
    call->own_count = call->count = call->last_match = 0;
    call->capacity = PT_INLINE_ITEMS;
    call->fetches = (pt_fetches){call->inline_fetches, 0, PT_INLINE_FETCHES};

    call->peak_epoch = device->record->peak_epoch;
    pt_globals_load(device);
    call->must_place_globals = device->has_unplaced_globals;
    call->run = ++site->record->counts.calls;
    call->own_ticks = call->trace_id = call->queue_end = call->later_ticks = 0;
    /* The routines wait for their copies, so the host's clock is right for them. */
    call->estimated = device->record->estimated && call->kind <= PT_SITE_UPDATE;
    call->step_weight = call->estimated ? 1 : step_weight(&site->record->counts);
    pt_current_call = call;
    call->start = pt_now();
    site->is_spaced = call->start - site->spaced_at >= PT_SPACING;
    site->spaced_at = site->is_spaced ? call->start : site->spaced_at;
    call->examines = pt_may_be_due(device, site, site->kernel_clock);
    site->kernel_clock = device->kernel_clock;
    return true;
}

void pt_call_finish(pt_call *call) {
    pt_current_call = call->outer;
    if (call->items != call->inline_items)
        free(call->items);
    if (call->fetches.items != call->inline_fetches)
        free(call->fetches.items);
    if (call->must_place_globals)
        pt_globals_place(call->device, call->kind <= PT_SITE_UPDATE);
}

/* Doubles a full array, which moves to the heap if it was still at `inline_items`. */
PT_COLD static void *enlarge(void *items, const void *inline_items, size_t *capacity,
                             size_t item_size) {
    size_t size = *capacity * item_size;
    void *larger = pt_needed(pt_resize(items == inline_items ? NULL : items, 2 * size));
    if (!larger)
        return NULL;
    if (items == inline_items)
        memcpy(larger, items, size);
    *capacity *= 2;
    return larger;
}

pt_item *pt_call_add_item(pt_call *call, const pt_item *item) {
    if (call->count == call->capacity) {
        pt_item *larger = enlarge(call->items, call->inline_items, &call->capacity, sizeof *item);
        if (!larger)
            return NULL;
        call->items = larger;
    }
    call->items[call->count] = *item;
    return &call->items[call->count++];
}

pt_fetch *pt_call_add_fetch(pt_call *call, const pt_fetch *fetch) {
    pt_fetches *list = &call->fetches;
    if (list->count == list->capacity) {
        pt_fetch *larger =
            enlarge(list->items, call->inline_fetches, &list->capacity, sizeof *fetch);
        if (!larger)
            return NULL;
        list->items = larger;
    }
    list->items[list->count] = *fetch;
    return &list->items[list->count++];
}

pt_variable_usage *pt_usage_of(pt_call *call, pt_item *item) {
    if (item->usage)
        return item->usage;
    /* A bare pointer, such as a function's parameter, stands for the data that it points into. */
    const pt_mapping *target =
        !item->size && pt_is_mapped_item(item) && call->kind == PT_SITE_TARGET
            ? pt_table_find(call->device, item->begin, 0, true)
            : NULL;
    if (target)
        return item->usage = pt_usage_of_variable(call->site, target->variable);
    size_t index = (size_t)(item - call->items);
    uint32_t position = index < call->own_count ? (uint32_t)index : PT_MAPS_NONE;
    item->usage = pt_item_usage(call->site, PT_VARIABLE_ITEM, item->name, position);

    /* Compilers give no name to the item that spans a struct's mapped members. */
    if (item->usage && !item->usage->variable->declaration && index + 1 < call->count &&
        !(item->type & PT_MAP_MEMBER) && item[1].type & PT_MAP_MEMBER)
        item->usage = pt_item_usage(call->site, PT_VARIABLE_STRUCT, item[1].name, position);
    return item->usage;
}
