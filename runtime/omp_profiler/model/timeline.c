#include "model/timeline.h"

enum { FIRST_SHIFT = 6 };

static void add_activity(pt_maps_slice_activity *sum, pt_maps_slice_activity part) {
    part.ticks += sum->ticks;
    if (part.longest > sum->longest)
        *sum = part;
    sum->ticks = part.ticks;
}

static void add_memory(pt_maps_slice *slice, uint64_t most_bytes, uint64_t last_bytes) {
    if (most_bytes > slice->most_bytes)
        slice->most_bytes = most_bytes;
    slice->last_bytes = last_bytes;
    slice->used = 1;
}

static void join_neighbours(pt_maps_timeline *timeline) {
    pt_maps_slice *slices = timeline->slices;
    for (size_t i = 0; i < PT_TIMELINE_SLICES; i++) {
        pt_maps_slice part = slices[i];
        slices[i] = (pt_maps_slice){0};
        for (size_t kind = 0; kind < PT_ACTIVITY_KINDS; kind++)
            add_activity(&slices[i / 2].activity[kind], part.activity[kind]);
        if (part.used)
            add_memory(&slices[i / 2], part.most_bytes, part.last_bytes);
    }
    timeline->shift++;
}

static uint64_t since_start(uint64_t ticks) {
    return pt_interval_ticks((pt_interval){pt_record->start_ticks, ticks});
}

/* Takes the part of `*rest` that lies in its first slice. Returns that slice's number. */
static size_t take_slice(pt_interval *rest, unsigned shift, uint64_t *ticks) {
    uint64_t index = rest->start >> shift, slice_end = (index + 1) << shift;
    *ticks = (rest->end < slice_end ? rest->end : slice_end) - rest->start;
    rest->start += *ticks;
    return (size_t)index;
}

void pt_timeline_add(pt_device *device, const pt_maps_event *event) {
    pt_maps_timeline *timeline = device->timeline;
    if (!timeline) {
        timeline = pt_needed(pt_record_add(PT_MAPS_TIMELINE, NULL, sizeof *timeline, NULL));
        if (!(device->timeline = timeline))
            return;
        timeline->device = device->number;
        timeline->shift = FIRST_SHIFT;
    }
    uint64_t start = since_start(event->start), end = since_start(event->end);
    while (end >> timeline->shift >= PT_TIMELINE_SLICES)
        join_neighbours(timeline);
    add_memory(&timeline->slices[end >> timeline->shift], event->device_bytes, event->device_bytes);
    if (event->activity == PT_EVENT_CONSTRUCT)
        return;

    uint32_t kind = event->activity == PT_EVENT_FREE ? PT_ACTIVITY_ALLOCATION : event->activity;
    for (pt_interval rest = {start, end}; rest.start < rest.end;) {
        uint64_t ticks;
        pt_maps_slice *slice = &timeline->slices[take_slice(&rest, timeline->shift, &ticks)];
        add_activity(&slice->activity[kind],
                     (pt_maps_slice_activity){ticks, ticks, event->site, event->variable});
    }
}

PT_COLD void pt_timeline_add_waste(pt_variable_usage *usage, pt_waste_kind kind,
                                   pt_interval interval) {
    pt_maps_waste_timeline *timeline = usage->waste_timelines[kind];
    if (!timeline) {
        timeline = pt_needed(pt_record_add(PT_MAPS_WASTE_TIMELINE, NULL, sizeof *timeline, NULL));
        if (!(usage->waste_timelines[kind] = timeline))
            return;
        timeline->usage = usage->id;
        timeline->kind = (uint16_t)kind;
        timeline->shift = FIRST_SHIFT;
    }
    /* An operation that has no time of its own still gets a mark. */
    pt_interval rest = {since_start(interval.start), since_start(interval.end)};
    if (rest.end <= rest.start)
        rest.end = rest.start + 1;
    for (; (rest.end - 1) >> timeline->shift >= PT_TIMELINE_SLICES; timeline->shift++) {
        for (size_t i = 1; i < PT_TIMELINE_SLICES; i++) {
            timeline->ticks[i / 2] += timeline->ticks[i];
            timeline->ticks[i] = 0;
        }
    }
    while (rest.start < rest.end) {
        uint64_t ticks;
        size_t index = take_slice(&rest, timeline->shift, &ticks);
        timeline->ticks[index] += ticks;
    }
}
