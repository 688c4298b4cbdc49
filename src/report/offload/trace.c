/* Chrome's trace event format, which Perfetto also reads. */
#include "base/escape.h"
#include "report/offload/offload.h"

typedef struct {
    pt_output *output;
    const pt_offload_profile *profile;
    uint64_t origin; /* in ticks */
} trace;

static void put_field(pt_output *output, const char *lead, uint64_t value) {
    pt_put(output, lead);
    pt_put_u64(output, value);
}

static void put_text_field(pt_output *output, const char *lead, const char *text) {
    pt_put(output, lead);
    pt_put_json_string(output, pt_string_of(text));
}

/* Both ends of a span are rounded alike, so that nested events stay nested. */
static uint64_t nanoseconds_at(const trace *to, uint64_t ticks) {
    double value = (double)(ticks - PT_MIN(ticks, to->origin)) * to->profile->nanoseconds_per_tick;
    return value < 0x1p63 ? (uint64_t)value : INT64_MAX;
}

static void put_microseconds(pt_output *output, const char *lead, uint64_t nanoseconds) {
    char fraction[PT_U64_DIGITS];
    put_field(output, lead, nanoseconds / 1000);
    pt_format_u64(fraction, 1000 + (nanoseconds % 1000));
    fraction[0] = '.';
    pt_put_bytes(output, fraction, 4);
}

static void put_memory(const trace *to, const pt_offload_process *process,
                       const pt_maps_event *event) {
    pt_output *output = to->output;
    put_field(output, ",\n{\"ph\":\"C\",\"name\":\"device ",
              process->sites.items[event->site].device);
    put_field(output, " memory\",\"pid\":", process->header.pid);
    put_microseconds(output, ",\"ts\":", nanoseconds_at(to, event->end));
    put_field(output, ",\"args\":{\"bytes\":", event->device_bytes);
    pt_put(output, "}}");
}

static void put_event(const trace *to, const pt_offload_process *process,
                      const pt_maps_event *event) {
    static const char *const categories[PT_EVENT_KINDS] = {"to_device", "from_device", "allocation",
                                                           "kernel",    "free",        "construct"};
    pt_output *output = to->output;
    const pt_offload_site *site = &process->sites.items[event->site];
    const pt_offload_place *place = &site->construct->place;
    bool has_variable = event->variable < process->items.count;
    const char *name = has_variable ? process->items.items[event->variable].expression
                       : event->activity == PT_ACTIVITY_KERNEL
                           ? place->name
                           : pt_offload_construct_kind(site->construct);
    uint64_t start = nanoseconds_at(to, event->start);

    put_text_field(output, ",\n{\"ph\":\"X\",\"name\":", name);
    put_text_field(output, ",\"cat\":", categories[event->activity]);
    put_field(output, ",\"pid\":", process->header.pid);
    put_field(output, ",\"tid\":", event->thread);
    put_microseconds(output, ",\"ts\":", start);
    put_microseconds(output, ",\"dur\":", nanoseconds_at(to, event->end) - start);
    put_text_field(output, ",\"args\":{\"file\":", place->file);
    put_field(output, ",\"line\":", place->line);
    put_field(output, ",\"device\":", site->device);
    if (has_variable) {
        put_text_field(output, ",\"variable\":", name);
        put_field(output, ",\"bytes\":", event->bytes);
    }
    pt_put(output, "}}");
    if (event->activity == PT_ACTIVITY_ALLOCATION || event->activity == PT_EVENT_FREE)
        put_memory(to, process, event);
}

pt_error *pt_offload_write_trace(pt_output *output, const pt_offload_run *run) {
    const pt_offload_profile *profile = run->profile;
    pt_put(output, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    for (size_t i = 0; i < profile->processes.count; i++) {
        const pt_offload_process *process = &profile->processes.items[i];
        trace to = {output, profile, profile->processes.items[0].header.start_ticks};
        pt_put(output, i ? ",\n" : "\n");
        put_field(output, "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":", process->header.pid);
        put_text_field(output, ",\"args\":{\"name\":", process->header.program);
        pt_put(output, "}}");
        for (size_t j = 0; j < process->events.count; j++)
            put_event(&to, process, process->events.items[j]);
    }
    pt_put(output, "]}\n");
    return NULL;
}
