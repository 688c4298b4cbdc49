#include "model/activity.h"

#include "model/timeline.h"
#include "model/waste.h"

#include <unistd.h>

static uint32_t thread_number(void) {
    static _Thread_local uint32_t thread, process;
    if (process != pt_record->pid) {
        process = pt_record->pid;
        thread = (uint32_t)gettid();
    }
    return thread;
}

PT_NOINLINE static void add_event(pt_device *device, pt_activity activity, const pt_site *site,
                                  const pt_variable *variable, uint64_t bytes,
                                  pt_interval interval) {
    pt_maps_event event = {.start = interval.start,
                           .end = interval.start + pt_interval_ticks(interval),
                           .bytes = bytes,
                           .device_bytes = device->bytes,
                           .activity = activity,
                           .thread = thread_number(),
                           .site = site->id,
                           .variable = variable ? variable->id : PT_MAPS_NONE};
    if (pt_options & PT_MAPS_WITH_EVENTS)
        pt_needed(pt_record_add(PT_MAPS_EVENT, &event, sizeof event, NULL));
    if (pt_options & PT_MAPS_WITH_TIMELINE)
        pt_timeline_add(device, &event);
}

static void note_event(pt_device *device, pt_activity activity, const pt_site *site,
                       const pt_variable *variable, uint64_t bytes, pt_interval interval) {
    if (pt_options & (PT_MAPS_WITH_EVENTS | PT_MAPS_WITH_TIMELINE))
        add_event(device, activity, site, variable, bytes, interval);
}

static void count(pt_device *device, const pt_variable_usage *usage, pt_activity activity,
                  uint64_t bytes, pt_interval interval) {
    pt_maps_amount *amount = &usage->counts->activity[activity];
    amount->count++;
    amount->bytes += bytes;
    amount->ticks += pt_interval_ticks(interval);
    note_event(device, activity, usage->site, usage->variable, bytes, interval);
}

void pt_count_copy(pt_device *device, const pt_variable_usage *usage, pt_activity direction,
                   uint64_t bytes, pt_interval interval) {
    device->fetch_clock += direction == PT_ACTIVITY_FROM_DEVICE;
    count(device, usage, direction, bytes, interval);
}

pt_mapping *pt_count_allocation(pt_device *device, pt_stay *stay, uintptr_t allocation,
                                pt_interval interval) {
    stay->ticks = pt_interval_ticks(interval);
    stay->row.since = interval.start;
    stay->row.site = stay->owner->site->id;
    pt_mapping *mapping = pt_table_add(device, stay->owner->variable, stay, allocation);
    if (mapping) {
        count(device, stay->owner, PT_ACTIVITY_ALLOCATION, stay->bytes, interval);
        pt_waste_allocated(mapping);
    }
    return mapping;
}

void pt_count_free(pt_mapping *mapping, pt_interval interval) {
    const pt_variable_usage *owner = mapping->stay.owner;
    if (owner) {
        owner->counts->activity[PT_ACTIVITY_ALLOCATION].ticks += pt_interval_ticks(interval);
        note_event(mapping->device, PT_EVENT_FREE, owner->site, owner->variable,
                   mapping->stay.bytes, interval);
    }
    pt_waste_freed(mapping, interval);
    pt_table_retire(mapping);
}

void pt_count_kernel(pt_device *device, const pt_site *site, pt_interval interval) {
    site->record->counts.kernel_ticks += pt_interval_ticks(interval);
    note_event(device, PT_ACTIVITY_KERNEL, site, NULL, 0, interval);
}

void pt_count_return(pt_device *device, const pt_site *site, pt_interval interval,
                     uint64_t own_ticks) {
    site->record->counts.returns++;
    site->record->counts.ticks +=
        pt_interval_ticks((pt_interval){interval.start + own_ticks, interval.end});
    note_event(device, PT_EVENT_CONSTRUCT, site, NULL, 0, interval);
}
