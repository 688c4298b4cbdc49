/*
 * One lane per activity, in which a bar's height is the busy share of its slice of time. The
 * wasted part of it is drawn over the bar, in one group for each finding.
 */
#include "report/offload/document.h"

#include "base/escape.h"
#include "offload/findings.h"

enum { LANE_HEIGHT = 100, LOWEST_BAR = 8, AXIS_STEPS = 4 };

typedef struct {
    pt_output *output;
    pt_offload_document *document;
    const pt_offload_process *process;
    const pt_offload_device *device;
    const pt_maps_timeline *timeline;
    size_t first, end; /* the slices in which something happened */
} drawing;

static void open_lane(const drawing *on, const char *label, const char *style) {
    pt_putf(on->output,
            "<span>%s</span><svg class=\"%s\" role=\"group\" aria-label=\"%s\" "
            "viewBox=\"%zu 0 %zu %d\" preserveAspectRatio=\"none\">",
            label, style, label, on->first, on->end - on->first, LANE_HEIGHT);
}

static int height_of(double share) {
    return share < 1 ? PT_MAX((int)(share * (double)LANE_HEIGHT), LOWEST_BAR) : LANE_HEIGHT;
}

static void put_bar(const drawing *on, size_t slice, size_t width, double share, const char *tip) {
    int height = height_of(share);
    pt_putf(on->output, "<rect x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%d\"><title>", slice,
            LANE_HEIGHT - height, width, height);
    pt_put_markup_text(on->output, pt_string_of(tip));
    pt_put(on->output, "</title></rect>");
}

/* Starts the group of a finding's bars. False if the report does not list the finding. */
static bool open_waste(const drawing *on, const pt_offload_finding *like) {
    const pt_offload_profile *profile = on->document->run->profile;
    size_t rank = pt_offload_rank_of(profile, like);
    if (rank >= PT_MIN(profile->findings.count, on->document->row_limit))
        return false;
    const pt_offload_finding *finding = &profile->findings.items[rank];
    pt_putf(on->output,
            "<g class=\"waste\" data-finding=\"finding-%zu\" tabindex=\"0\" role=\"img\"><title>",
            rank + 1);
    pt_put_markup_text(
        on->output,
        pt_string_of(pt_offload_text(on->document, "Finding %zu: %s, %s, %s", rank + 1,
                                     finding->item.expression, pt_offload_finding_problem(finding),
                                     pt_offload_construct_text(on->document, finding->construct))));
    pt_put(on->output, "</title>");
    return true;
}

static void put_waste_bar(const drawing *on, size_t slice, size_t width, int base, int height) {
    pt_putf(on->output, "<rect x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%d\"/>", slice,
            PT_MAX(LANE_HEIGHT - base - height, 0), width, height);
}

/* The slice that holds a time since the process's start, or else the nearest that is drawn. */
static size_t slice_at(const drawing *on, uint64_t ticks) {
    return (size_t)PT_MIN(PT_MAX(ticks >> on->timeline->shift, on->first), on->end - 1);
}

/* `stacked` holds, for each slice, the share that other findings have drawn already. */
static void put_waste(const drawing *on, const pt_offload_waste_timeline *waste, double *stacked) {
    if (!open_waste(on, &waste->finding))
        return;
    double shares[PT_TIMELINE_SLICES] = {0};
    double slice_ticks = (double)(UINT64_C(1) << on->timeline->shift);
    for (uint64_t i = 0; i < PT_TIMELINE_SLICES; i++)
        shares[slice_at(on, i << waste->timeline->shift)] +=
            (double)waste->timeline->ticks[i] / slice_ticks;
    for (size_t i = on->first; i < on->end; i++) {
        if (shares[i] > 0)
            put_waste_bar(on, i, 1, (int)(PT_MIN(stacked[i], 1) * (double)LANE_HEIGHT),
                          height_of(shares[i]));
        stacked[i] += shares[i];
    }
    pt_put(on->output, "</g>");
}

/* A leak wastes no time, but memory from its allocation on. */
static void put_leaks(const drawing *on) {
    const pt_offload_table *table = &on->device->at_end;
    double stacked = 0, peak = (double)PT_MAX(on->device->peak_bytes, 1);
    for (size_t i = 0; i < table->count; i++) {
        const pt_offload_mapping *mapping = &table->items[i];
        pt_offload_finding leak = {
            .cause = PT_WASTE_LEAKED, .item = mapping->item, .construct = mapping->construct};
        if (!mapping->row.owed || !open_waste(on, &leak))
            continue;
        /* Neighbours that belong to the same finding, such as a mapper's arrays, share a bar. */
        uint64_t since = mapping->row.since;
        double share = (double)mapping->row.size / peak;
        for (const pt_offload_mapping *next = mapping + 1;
             i + 1 < table->count && next->row.owed && next->construct == leak.construct &&
             next->item.variable == leak.item.variable;
             next++, i++) {
            since = PT_MIN(since, next->row.since);
            share += (double)next->row.size / peak;
        }
        size_t first = slice_at(on, since - PT_MIN(since, on->process->header.start_ticks));
        put_waste_bar(on, first, on->end - first, (int)(PT_MIN(stacked, 1) * (double)LANE_HEIGHT),
                      height_of(share));
        stacked += share;
        pt_put(on->output, "</g>");
    }
}

static const char *tip_for(const drawing *on, const pt_maps_slice_activity *activity) {
    const pt_offload_process *process = on->process;
    const char *construct = activity->site < process->sites.count
                                ? pt_offload_construct_text(
                                      on->document, process->sites.items[activity->site].construct)
                                : "";
    if (activity->variable >= process->items.count)
        return construct;
    return pt_offload_text(on->document, "%s, %s",
                           process->items.items[activity->variable].expression, construct);
}

static void put_activity_lane(const drawing *on, pt_activity kind, const char *label,
                              const char *style) {
    open_lane(on, label, style);
    double slice_ticks = (double)(UINT64_C(1) << on->timeline->shift);
    for (size_t i = on->first; i < on->end; i++) {
        const pt_maps_slice_activity *activity = &on->timeline->slices[i].activity[kind];
        if (activity->ticks)
            put_bar(on, i, 1, (double)activity->ticks / slice_ticks, tip_for(on, activity));
    }
    double stacked[PT_TIMELINE_SLICES] = {0};
    for (size_t i = 0; i < on->device->waste_timelines.count; i++) {
        const pt_offload_waste_timeline *waste = &on->device->waste_timelines.items[i];
        if (pt_offload_wasted_activity(waste->finding.cause) == kind)
            put_waste(on, waste, stacked);
    }
    pt_put(on->output, "</svg>\n");
}

static void put_memory_lane(const drawing *on, uint64_t peak_bytes) {
    open_lane(on, "Memory", "memory");
    uint64_t carried = 0, shown = 0;
    size_t start = on->first;
    for (size_t i = on->first; i <= on->end; i++) {
        uint64_t bytes = 0;
        if (i < on->end) {
            const pt_maps_slice *slice = &on->timeline->slices[i];
            bytes = PT_MAX(carried, slice->most_bytes);
            carried = slice->used ? slice->last_bytes : carried;
        }
        if (bytes == shown)
            continue;
        if (shown)
            put_bar(on, start, i - start, (double)shown / (double)PT_MAX(peak_bytes, shown),
                    pt_offload_size_text(on->document, shown));
        shown = bytes;
        start = i;
    }
    put_leaks(on);
    pt_put(on->output, "</svg>\n");
}

static void put_axis(const drawing *on) {
    uint64_t ticks = (uint64_t)(on->end - on->first) << on->timeline->shift;
    pt_put(on->output, "<span></span><div class=\"axis\"><span>0</span>");
    for (unsigned step = 1; step <= AXIS_STEPS; step++)
        pt_putf(on->output, "<span>%s</span>",
                pt_offload_ticks_text(on->document, ticks / AXIS_STEPS * step));
    pt_put(on->output, "</div>");
}

static bool is_quiet(const pt_maps_slice *slice) {
    for (size_t kind = 0; kind < PT_ACTIVITY_KINDS; kind++)
        if (slice->activity[kind].ticks)
            return false;
    return !slice->used;
}

void pt_offload_put_timeline(pt_output *output, pt_offload_document *document,
                             const pt_offload_process *process, const pt_offload_device *device) {
    drawing on = {output, document, process, device, device->timeline, 0, PT_TIMELINE_SLICES};
    while (on.end > 1 && is_quiet(&on.timeline->slices[on.end - 1]))
        on.end--;
    while (on.first + 1 < on.end && is_quiet(&on.timeline->slices[on.first]))
        on.first++;

    pt_putf(output, "<div class=\"timeline\" data-slice-seconds=\"%g\">",
            pt_offload_seconds(document->run->profile, UINT64_C(1) << on.timeline->shift));
    put_activity_lane(&on, PT_ACTIVITY_KERNEL, "Kernels", "kernels");
    put_activity_lane(&on, PT_ACTIVITY_TO_DEVICE, "To device", "to-device");
    put_activity_lane(&on, PT_ACTIVITY_FROM_DEVICE, "From device", "from-device");
    put_activity_lane(&on, PT_ACTIVITY_ALLOCATION, "Allocation", "allocation");
    put_memory_lane(&on, device->peak_bytes);
    put_axis(&on);
    pt_put(
        output,
        "<span></span><div><span class=\"key\">Needed</span><span class=\"key bad\">Wasted</span>"
        "Height is the share of time spent. Point at a bar for its variable and line.</div>"
        "<span></span><output></output></div>\n");
}
