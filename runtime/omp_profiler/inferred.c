#include "inferred.h"

#include "copies.h"
#include "devices.h"
#include "globals.h"
#include "model/activity.h"
#include "own_calls.h"
#include "references.h"
#include "support/real.h"

static pt_interval instant(uint64_t now) { return (pt_interval){now, now}; }

static pt_copy copy_of(pt_call *call, pt_item *item, pt_mapping *mapping) {
    pt_copy copy = {.usage = pt_usage_of(call, item), .host = item->begin, .size = item->size};
    /* An implicit item may reach beyond its mapping. */
    if (mapping && mapping == pt_table_find(call->device, item->begin, item->size, false)) {
        copy.mapping = mapping;
        copy.offset = item->begin - mapping->stay.row.host;
    }
    return copy;
}

static void send(pt_call *call, pt_item *item, pt_mapping *mapping) {
    pt_copy copy = copy_of(call, item, mapping);
    pt_content content = pt_read_host(copy.host, copy.mapping ? copy.size : 0);
    pt_copy_sent(call, &copy, content, instant(call->start));
}

static void fetch(pt_call *call, pt_item *item, pt_mapping *mapping, uint64_t now) {
    pt_copy copy = copy_of(call, item, mapping);
    pt_copy_fetching(call, &copy, instant(now));
}

static bool gets_storage(const pt_item *item) {
    return !(item->type & PT_MAP_PRESENT) &&
           (!pt_globals_share_memory() || item->type & PT_MAP_CLOSE);
}

/*
 * The runtime takes a count of one to mean a new struct. After LLVM 19 it spares one with pointers.
 */
static bool is_new_member(const pt_call *call, const pt_item *item, const pt_mapping *mapping) {
    const pt_stay *stay = &mapping->stay;
    return !pt_raises_count(item) &&
           (uint64_t)stay->row.dynamic_count + stay->row.hold_count == 1 &&
           (stay->creator == call->id || !mapping->holds_pointers || pt_runtime_release <= 19);
}

/* LLVM 16 aligns a partly mapped struct by starting its host range earlier. */
static pt_mapping *map_item(pt_call *call, pt_item *item, pt_interval interval) {
    enum { ALIGNMENT = 8 };
    bool spans_members = !(item->type & PT_MAP_MEMBER) &&
                         item + 1 < call->items + call->own_count && item[1].type & PT_MAP_MEMBER;
    pt_item padded = *item;
    padded.usage = pt_usage_of(call, item);
    if (spans_members && pt_runtime_release <= 16) {
        padded.size += item->begin % ALIGNMENT;
        padded.begin -= item->begin % ALIGNMENT;
    }
    return padded.usage ? pt_map_item(call, &padded, 0, padded.size, interval) : NULL;
}

static void enter(pt_call *call, pt_item *item) {
    pt_interval interval = instant(call->start);
    if (item->type & PT_MAP_POINTEE && gets_storage(item) &&
        !pt_table_find(call->device, item->base, sizeof(void *), true))
        pt_map_pointer(call, item, 0, interval);

    pt_mapping *mapping = pt_table_find(call->device, item->begin, item->size, true);
    bool is_new = !mapping && item->size && gets_storage(item);
    if (is_new)
        mapping = item->made = map_item(call, item, interval);
    pt_take_references(call, item);
    if (!mapping || !item->size || !(item->type & PT_MAP_TO))
        return;
    if (is_new || item->type & PT_MAP_ALWAYS || is_new_member(call, item, mapping))
        send(call, item, mapping);
}

/* Counted as one copy, after which nothing is known of the mapping's content. */
static void update_strided(pt_call *call, pt_item *item) {
    const pt_omp_dimension *dimensions = (const pt_omp_dimension *)item->begin;
    pt_mapping *mapping = pt_table_find(call->device, item->base, 0, true);
    if (!mapping || !item->size)
        return;
    pt_item whole = {.begin = item->base,
                     .size = dimensions[item->size - 1].stride,
                     .usage = pt_usage_of(call, item)};
    for (size_t i = 0; i < item->size; i++)
        whole.size *= dimensions[i].count;
    pt_waste_forget(mapping);
    if (whole.usage && item->type & PT_MAP_TO)
        send(call, &whole, NULL);
    else if (whole.usage)
        fetch(call, &whole, NULL, call->start);
}

static void update(pt_call *call, pt_item *item) {
    pt_mapping *mapping = pt_table_find(call->device, item->begin, item->size, false);
    if (mapping && item->size && item->type & PT_MAP_TO)
        send(call, item, mapping);
    if (mapping && item->size && item->type & PT_MAP_FROM)
        fetch(call, item, mapping, call->start);
}

PT_NOINLINE void pt_infer_before(pt_call *call, pt_item *item) {
    if (!pt_is_mapped_item(item)) {
        if (item->type & PT_MAP_PRIVATE && item->type & PT_MAP_TO)
            send(call, item, NULL);
    } else if (call->phase == PT_ENTERING) {
        enter(call, item);
    } else if (item->type & PT_MAP_STRIDED) {
        update_strided(call, item);
    } else if (call->phase == PT_UPDATING) {
        update(call, item);
    }
}

PT_NOINLINE void pt_infer_after(pt_call *call, uint64_t now) {
    if (call->kind != PT_SITE_TARGET && call->kind != PT_SITE_EXIT_DATA)
        return;
    for (size_t i = call->count; i-- > 0;) {
        pt_item *item = &call->items[i];
        pt_mapping *mapping = pt_is_mapped_item(item) ? pt_mapping_of(call, item) : NULL;
        if (!mapping)
            continue;
        bool last = pt_drop_reference(mapping, item);
        if (item->size && item->type & PT_MAP_FROM && (last || item->type & PT_MAP_ALWAYS))
            fetch(call, item, mapping, now);
    }
    for (size_t i = call->count; i-- > 0;) {
        const pt_item *item = &call->items[i];
        pt_mapping *mapping = pt_is_mapped_item(item) ? pt_mapping_of(call, item) : NULL;
        if (mapping && !mapping->stay.row.dynamic_count && !mapping->stay.row.hold_count) {
            pt_table_remove(mapping);
            pt_count_free(mapping, instant(now));
        }
    }
}

/* The mapping that starts at `host`, if it lacks its device address. Needs the lock. */
static pt_mapping *unplaced(const pt_call *call, uintptr_t host) {
    pt_mapping *mapping = pt_table_find(call->device, host, 1, false);
    return mapping && mapping->stay.row.host == host && !mapping->stay.row.address ? mapping : NULL;
}

static void place(const pt_call *call, uintptr_t host) {
    __typeof__(&omp_get_mapped_ptr) device_address = PT_REAL(omp_get_mapped_ptr);
    if (!device_address || !pt_lock())
        return;
    pt_mapping *mapping = unplaced(call, host);
    pt_unlock();
    void *address = mapping ? device_address((void *)host, (int)call->device->number) : NULL;
    if (address && pt_lock()) {
        if ((mapping = unplaced(call, host)))
            pt_table_place(mapping, (uintptr_t)address);
        pt_unlock();
    }
}

PT_NOINLINE void pt_infer_addresses(const pt_call *call) {
    for (const pt_item *item = call->items; item < call->items + call->count; item++) {
        if (pt_is_mapped_item(item))
            place(call, item->begin);
        if (item->type & PT_MAP_POINTEE)
            place(call, item->base);
    }
}
