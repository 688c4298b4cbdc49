/* Reads one process's record. A stray write in the program may have damaged any part of it. */
#include "base/cursor.h"
#include "offload/findings.h"
#include "offload/names.h"

typedef PT_VECTOR(const pt_maps_variable *) variable_entries;
typedef PT_VECTOR(pt_maps_usage) usage_entries;

enum { LARGEST_SHIFT = 54 };

typedef struct {
    pt_offload_profile *profile;
    pt_offload_process *process;
    pt_call_sites *call_sites;
    pt_map *device_index;
    variable_entries *variables;
    usage_entries *usages; /* with the times from traces */
} reader;

typedef pt_error *entry_reader(const reader *from, const void *entry, pt_string text);

static pt_error *damaged(const char *what) {
    return pt_error_new(PT_ERROR_MALFORMED, "damaged %s", what);
}

static bool is_site(const reader *from, uint32_t site) { return site < from->process->sites.count; }

static bool is_item(const reader *from, uint32_t item) { return item < from->process->items.count; }

static pt_offload_construct *construct_at(const reader *from, uint32_t site) {
    return is_site(from, site) ? from->process->sites.items[site].construct : NULL;
}

static pt_offload_device *device_at(const reader *from, uint64_t number) {
    uint32_t index;
    return pt_map_get(from->device_index, number, &index) ? &from->process->devices.items[index]
                                                          : NULL;
}

/* The time of `part`, at the pace of `sample`: by bytes, or by count if it has none. */
static double at_pace(pt_maps_amount part, pt_maps_amount sample) {
    return (double)sample.ticks * (sample.bytes ? (double)part.bytes / (double)sample.bytes
                                                : (double)part.count / (double)sample.count);
}

/* Replaces the estimated time of `amount` if some of such operations were traced. */
static void apply_trace(const reader *from, pt_maps_amount *amount, pt_maps_traced traced) {
    if (traced.count)
        amount->ticks =
            pt_offload_ticks(at_pace(*amount, traced) / from->profile->nanoseconds_per_tick);
}

static pt_error *read_site(const reader *from, const void *entry, pt_string text) {
    const pt_maps_site *site = entry;
    if (site->kind >= PT_SITE_KINDS)
        return damaged("construct");
    pt_offload_construct *construct;
    PT_TRY(pt_offload_name_site(from->profile, from->call_sites, site, text, &construct));

    const pt_maps_site_counts *counts = &site->counts;
    construct->calls += counts->calls;
    construct->exits += site->kind == PT_SITE_EXIT_DATA ? counts->calls : 0;
    construct->running += counts->calls - PT_MIN(counts->returns, counts->calls);
    construct->ticks += counts->ticks;
    pt_maps_amount kernels = {.count = counts->launches, .ticks = counts->kernel_ticks};
    apply_trace(from, &kernels, counts->traced_kernels);
    pt_offload_site added = {construct, site->device,
                             (double)kernels.ticks / (double)PT_MAX(kernels.count, 1),
                             counts->traced_kernels.count > 0};
    PT_TRY_ALLOC(PT_PUSH(&from->process->sites, added));
    pt_offload_add_amount(&construct->activity[PT_ACTIVITY_KERNEL], kernels);
    pt_offload_add_amount(&from->profile->activity[PT_ACTIVITY_KERNEL], kernels);
    return NULL;
}

static pt_error *read_variable(const reader *from, const void *entry, pt_string text) {
    const pt_maps_variable *variable = entry;
    if (variable->kind >= PT_VARIABLE_KINDS)
        return damaged("variable");
    pt_offload_item item;
    PT_TRY(pt_offload_name_item(from->profile, variable->kind, text,
                                construct_at(from, variable->site), &item));
    PT_TRY_ALLOC(PT_PUSH(&from->process->items, item) && PT_PUSH(from->variables, variable));
    return NULL;
}

static void settle_times(const reader *from, pt_maps_usage *usage) {
    const pt_offload_site *site = &from->process->sites.items[usage->site];
    pt_maps_usage_counts *counts = &usage->counts;
    pt_maps_amount *kernels = &counts->activity[PT_ACTIVITY_KERNEL];
    kernels->ticks = pt_offload_ticks((double)kernels->count * site->ticks_per_kernel);
    pt_offload_device *device = device_at(from, site->device);
    for (unsigned direction = 0; direction < PT_DIRECTIONS; direction++) {
        apply_trace(from, &counts->activity[direction], counts->traced[direction]);
        for (unsigned cause = 0; cause < PT_WASTE_KINDS; cause++)
            if (pt_offload_wasted_activity(cause) == direction)
                apply_trace(from, &counts->waste[cause], counts->traced[direction]);
        if (device && (counts->traced[direction].count || site->traced))
            device->times = PT_TIMES_TRACED;
    }
}

static pt_error *read_usage(const reader *from, const void *entry, pt_string text) {
    (void)text;
    PT_TRY_ALLOC(PT_PUSH(from->usages, *(const pt_maps_usage *)entry));
    pt_maps_usage *usage = &from->usages->items[from->usages->count - 1];
    if (!is_site(from, usage->site) || !is_item(from, usage->variable))
        return damaged("total");
    settle_times(from, usage);
    const pt_offload_item *item = &from->process->items.items[usage->variable];
    pt_offload_variable *variable = item->variable;
    const pt_maps_amount *activity = usage->counts.activity;

    /* A variable goes by the expression that first allocated it. */
    if (activity[PT_ACTIVITY_ALLOCATION].count && !variable->activity[PT_ACTIVITY_ALLOCATION].count)
        variable->place.name = item->expression;
    for (size_t kind = 0; kind < PT_ACTIVITY_KINDS; kind++) {
        pt_offload_add_amount(&variable->activity[kind], activity[kind]);
        if (kind == PT_ACTIVITY_KERNEL)
            continue; /* each of a kernel's variables counts it */
        pt_offload_add_amount(&construct_at(from, usage->site)->activity[kind], activity[kind]);
        pt_offload_add_amount(&from->profile->activity[kind], activity[kind]);
    }
    return pt_offload_find_waste(from->profile, from->process, usage);
}

static pt_error *read_device(const reader *from, const void *entry, pt_string text) {
    const pt_maps_device *record = entry;
    if (device_at(from, record->number))
        return damaged("device");
    pt_offload_device device = {.number = record->number,
                                .type = text.size ? text.data : "unknown",
                                .inferred = record->inferred,
                                .times = record->estimated ? PT_TIMES_ESTIMATED : PT_TIMES_HOST,
                                .rates = {record->rates[0], record->rates[1]},
                                .peak_bytes = record->peak_bytes,
                                .peak_epoch = record->peak_epoch,
                                .peak_construct = construct_at(from, record->peak_site)};
    PT_TRY_ALLOC(PT_PUSH(&from->process->devices, device) &&
                 pt_map_add(from->device_index, device.number, from->process->devices.count - 1));
    return NULL;
}

static pt_error *add_mapping(const reader *from, pt_offload_table *table,
                             const pt_maps_row_state *row) {
    if (row->kind == PT_ROW_EMPTY)
        return NULL;
    if (row->kind >= PT_ROW_KINDS || !is_item(from, row->variable))
        return damaged("mapping");
    PT_TRY_ALLOC(
        PT_PUSH(table, (pt_offload_mapping){*row, from->process->items.items[row->variable],
                                            construct_at(from, row->site)}));
    return NULL;
}

static pt_error *read_row(const reader *from, const void *entry, pt_string text) {
    (void)text;
    const pt_maps_row *row = entry;
    pt_offload_device *device = device_at(from, row->device);
    if (!device)
        return damaged("mapping");
    PT_TRY(add_mapping(from, &device->at_end, &row->now));
    return add_mapping(from, &device->at_peak,
                       row->saved_epoch == device->peak_epoch ? &row->saved : &row->now);
}

static pt_error *read_timeline(const reader *from, const void *entry, pt_string text) {
    (void)text;
    const pt_maps_timeline *timeline = entry;
    pt_offload_device *device = device_at(from, timeline->device);
    if (!device || timeline->shift > LARGEST_SHIFT)
        return damaged("timeline");
    device->timeline = timeline;
    return NULL;
}

static pt_error *read_waste_timeline(const reader *from, const void *entry, pt_string text) {
    (void)text;
    pt_offload_waste_timeline waste = {.timeline = entry};
    if (waste.timeline->usage >= from->usages->count || waste.timeline->kind >= PT_WASTE_KINDS ||
        waste.timeline->shift > LARGEST_SHIFT)
        return damaged("timeline");
    const pt_maps_usage *usage = &from->usages->items[waste.timeline->usage];
    pt_offload_device *device = device_at(from, from->process->sites.items[usage->site].device);
    if (device && pt_offload_finding_in(from->profile, from->process, usage, waste.timeline->kind,
                                        &waste.finding))
        PT_TRY_ALLOC(PT_PUSH(&device->waste_timelines, waste));
    return NULL;
}

static pt_error *read_event(const reader *from, const void *entry, pt_string text) {
    (void)text;
    const pt_maps_event *event = entry;
    if (event->activity >= PT_EVENT_KINDS || !is_site(from, event->site) ||
        event->end < event->start)
        return damaged("event");
    PT_TRY_ALLOC(PT_PUSH(&from->process->events, event));
    return NULL;
}

/* A block takes the name under which kernels received it, which is recorded after the block. */
static void apply_aliases(const reader *from) {
    pt_offload_item *items = from->process->items.items;
    for (size_t i = 0; i < from->variables->count; i++) {
        const pt_maps_variable *variable = from->variables->items[i];
        if (is_item(from, variable->alias) && !variable->ambiguous)
            items[i] = items[variable->alias];
    }
}

static const struct {
    size_t size;
    bool has_text;
    int pass; /* an entry refers only to those of earlier passes, or earlier in its own */
    entry_reader *read;
} entry_types[] = {
    [PT_MAPS_SITE] = {sizeof(pt_maps_site), true, 0, read_site},
    [PT_MAPS_VARIABLE] = {sizeof(pt_maps_variable), true, 0, read_variable},
    [PT_MAPS_USAGE] = {sizeof(pt_maps_usage), false, 1, read_usage},
    [PT_MAPS_DEVICE] = {sizeof(pt_maps_device), true, 1, read_device},
    [PT_MAPS_ROW] = {sizeof(pt_maps_row), false, 1, read_row},
    [PT_MAPS_TIMELINE] = {sizeof(pt_maps_timeline), false, 1, read_timeline},
    [PT_MAPS_EVENT] = {sizeof(pt_maps_event), false, 1, read_event},
    [PT_MAPS_WASTE_TIMELINE] = {sizeof(pt_maps_waste_timeline), false, 1, read_waste_timeline},
};

static pt_error *read_entries(const reader *from, pt_cursor cursor, int pass) {
    while (pt_cursor_left(&cursor)) {
        uint32_t type = pt_cursor_u32(&cursor);
        pt_bytes entry = pt_cursor_bytes(&cursor, pt_cursor_u32(&cursor));
        PT_TRY(pt_cursor_check(&cursor, "an entry"));
        if (type >= PT_COUNT_OF(entry_types) || entry.size % 8 ||
            entry.size < entry_types[type].size)
            return damaged("entry");
        if (type == PT_MAPS_PADDING || entry_types[type].pass != pass)
            continue;
        pt_string text = {(const char *)entry.data + entry_types[type].size, 0};
        size_t room = entry.size - entry_types[type].size;
        if (entry_types[type].has_text && (text.size = pt_strnlen(text.data, room)) == room)
            return damaged("text");
        PT_TRY(entry_types[type].read(from, entry.data, text));
    }
    return NULL;
}

static int compare_mappings(const void *left, const void *right) {
    const pt_maps_row_state *a = left, *b = right;
    int order = PT_COMPARE(a->kind >= PT_ROW_BLOCK, b->kind >= PT_ROW_BLOCK);
    if (!order)
        order = PT_COMPARE(a->host, b->host);
    return order ? order : PT_COMPARE(a->address, b->address);
}

static int compare_devices(const void *left, const void *right) {
    const pt_offload_device *a = left, *b = right;
    return PT_COMPARE(a->number, b->number);
}

static void sort_tables(pt_offload_process *process) {
    PT_SORT(&process->devices, compare_devices);
    for (size_t i = 0; i < process->devices.count; i++) {
        PT_SORT(&process->devices.items[i].at_end, compare_mappings);
        PT_SORT(&process->devices.items[i].at_peak, compare_mappings);
    }
}

pt_error *pt_offload_add_record(pt_offload_profile *profile, pt_bytes record) {
    pt_maps_header header;
    if (!record.data || record.size < sizeof header)
        return pt_error_new(PT_ERROR_TRUNCATED, "its process ended or ran out of disk at once");
    memcpy(&header, record.data, sizeof header);
    if (header.magic != PT_MAPS_MAGIC || header.size < sizeof header)
        return damaged("header");
    header.program[sizeof header.program - 1] = '\0';
    PT_TRY_ALLOC(PT_PUSH(&profile->processes, (pt_offload_process){.header = header}));

    PT_SCOPED(pt_call_sites_close) pt_call_sites call_sites = {0};
    PT_SCOPED(pt_map_free) pt_map device_index = {0};
    PT_SCOPED(pt_vector_release) variable_entries variables = {0};
    PT_SCOPED(pt_vector_release) usage_entries usages = {0};
    reader from = {profile,     &profile->processes.items[profile->processes.count - 1],
                   &call_sites, &device_index,
                   &variables,  &usages};
    record.size = (size_t)PT_MIN(record.size, header.size);
    pt_cursor cursor = pt_cursor_on(record, PT_HOST_IS_BIG_ENDIAN);
    pt_cursor_skip(&cursor, sizeof header);
    PT_TRY(read_entries(&from, cursor, 0));
    apply_aliases(&from);
    pt_error *error = read_entries(&from, cursor, 1);
    sort_tables(from.process);
    return error;
}
