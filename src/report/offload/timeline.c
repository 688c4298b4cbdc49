/* One lane per activity, in which a bar's height is the busy share of its slice of time. */
#include "report/offload/document.h"

#include "base/escape.h"

enum { LANE_HEIGHT = 100, LOWEST_BAR = 8, AXIS_STEPS = 4 };

typedef struct {
    pt_output *output;
    pt_offload_document *document;
    const pt_offload_process *process;
    const pt_maps_timeline *timeline;
    size_t first, end; /* the slices in which something happened */
} drawing;

static void open_lane(const drawing *on, const char *label, const char *style) {
    pt_putf(on->output,
            "<span>%s</span><svg class=\"%s\" role=\"img\" aria-label=\"%s\" "
            "viewBox=\"%zu 0 %zu %d\" preserveAspectRatio=\"none\">",
            label, style, label, on->first, on->end - on->first, LANE_HEIGHT);
}

static void put_bar(const drawing *on, size_t slice, size_t width, double share, const char *tip) {
    int height = share < 1 ? PT_MAX((int)(share * (double)LANE_HEIGHT), LOWEST_BAR) : LANE_HEIGHT;
    pt_putf(on->output, "<rect x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%d\"><title>", slice,
            LANE_HEIGHT - height, width, height);
    pt_put_markup_text(on->output, pt_string_of(tip));
    pt_put(on->output, "</title></rect>");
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
    if (!device->timeline)
        return;
    drawing on = {output, document, process, device->timeline, 0, PT_TIMELINE_SLICES};
    while (on.end > 1 && is_quiet(&on.timeline->slices[on.end - 1]))
        on.end--;
    while (on.first + 1 < on.end && is_quiet(&on.timeline->slices[on.first]))
        on.first++;

    pt_put(output, "<h3>Timeline</h3>\n<div class=\"timeline\">");
    put_activity_lane(&on, PT_ACTIVITY_KERNEL, "Kernels", "kernels");
    put_activity_lane(&on, PT_ACTIVITY_TO_DEVICE, "To device", "to-device");
    put_activity_lane(&on, PT_ACTIVITY_FROM_DEVICE, "From device", "from-device");
    put_activity_lane(&on, PT_ACTIVITY_ALLOCATION, "Allocation", "allocation");
    put_memory_lane(&on, device->peak_bytes);
    put_axis(&on);
    pt_put(output, "</div>\n<p class=\"muted\">Height is the share of time spent. "
                   "Point at a bar for its variable and line.</p>\n");
}
