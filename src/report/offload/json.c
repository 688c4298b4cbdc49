/* One object per line, so that grep and diff work too. docs/offload.md lists the fields. */
#include "base/escape.h"
#include "offload/findings.h"
#include "report/offload/offload.h"

#include <inttypes.h>

static void put_text(pt_output *output, const char *key, const char *text) {
    pt_putf(output, ",\"%s\":", key);
    pt_put_json_string(output, pt_string_of(text));
}

static void put_number(pt_output *output, const char *key, uint64_t value) {
    pt_put(output, ",\"");
    pt_put(output, key);
    pt_put(output, "\":");
    pt_put_u64(output, value);
}

static void put_seconds(pt_output *output, const pt_offload_profile *profile, const char *key,
                        uint64_t ticks) {
    pt_putf(output, ",\"%s\":%.9f", key, pt_offload_seconds(profile, ticks));
}

/* Opens the object at `index` in its array, with its first member. */
static void open_object(pt_output *output, size_t index, const char *key, const char *text) {
    pt_putf(output, "%s\n{\"%s\":", index ? "," : "", key);
    pt_put_json_string(output, pt_string_of(text));
}

static void put_position(pt_output *output, const pt_offload_place *place) {
    put_text(output, "file", place->file);
    put_number(output, "line", place->line);
    put_number(output, "column", place->column);
}

static void put_activity(pt_output *output, const pt_offload_profile *profile,
                         const pt_maps_amount *activity) {
    static const char *const keys[PT_ACTIVITY_KINDS][3] = {
        {"transfers_to_device", "bytes_to_device", "seconds_to_device"},
        {"transfers_from_device", "bytes_from_device", "seconds_from_device"},
        {"allocations", "bytes_allocated", "allocation_seconds"},
        {"launches", NULL, "kernel_seconds"},
    };
    for (size_t kind = 0; kind < PT_ACTIVITY_KINDS; kind++) {
        put_number(output, keys[kind][0], activity[kind].count);
        if (keys[kind][1])
            put_number(output, keys[kind][1], activity[kind].bytes);
        put_seconds(output, profile, keys[kind][2], activity[kind].ticks);
    }
}

static void put_findings(pt_output *output, const pt_offload_profile *profile) {
    pt_put(output, ",\n\"findings\":[");
    for (size_t i = 0; i < profile->findings.count; i++) {
        const pt_offload_finding *finding = &profile->findings.items[i];
        open_object(output, i, "kind", pt_offload_finding_kind(finding));
        put_text(output, "variable", finding->item.expression);
        put_position(output, &finding->construct->place);
        put_text(output, "function", finding->construct->place.name);
        put_text(output, "construct", pt_offload_construct_kind(finding->construct));
        put_text(output, "declaration_file", finding->item.variable->place.file);
        put_number(output, "declaration_line", finding->item.variable->place.line);
        put_number(output, "count", finding->wasted.count);
        put_number(output, "bytes", finding->wasted.bytes);
        put_seconds(output, profile, "seconds", finding->wasted.ticks);
        put_number(output, "presumed", finding->presumed);
        put_text(output, "problem", pt_offload_finding_problem(finding));
        put_text(output, "remedy", pt_offload_finding_remedy(finding));
        pt_put_char(output, '}');
    }
    pt_put_char(output, ']');
}

static void put_variables(pt_output *output, const pt_offload_profile *profile) {
    pt_put(output, ",\n\"variables\":[");
    for (size_t i = 0; i < profile->variables.count; i++) {
        const pt_offload_variable *variable = profile->variables.items[i];
        open_object(output, i, "name", variable->place.name);
        put_position(output, &variable->place);
        put_activity(output, profile, variable->activity);
        pt_put_char(output, '}');
    }
    pt_put_char(output, ']');
}

static void put_constructs(pt_output *output, const pt_offload_profile *profile) {
    pt_put(output, ",\n\"constructs\":[");
    for (size_t i = 0; i < profile->constructs.count; i++) {
        const pt_offload_construct *construct = profile->constructs.items[i];
        open_object(output, i, "kind", pt_offload_construct_kind(construct));
        put_position(output, &construct->place);
        put_text(output, "function", construct->place.name);
        put_number(output, "runs", pt_offload_executions(construct));
        put_number(output, "unfinished", construct->running);
        put_seconds(output, profile, "seconds", construct->ticks);
        put_activity(output, profile, construct->activity);
        pt_put_char(output, '}');
    }
    pt_put_char(output, ']');
}

/* As text, since many readers of JSON keep only 53 bits of a number. */
static void put_address(pt_output *output, const char *key, uint64_t address) {
    if (address)
        pt_putf(output, ",\"%s\":\"0x%016" PRIx64 "\"", key, address);
    else
        pt_putf(output, ",\"%s\":null", key);
}

static void put_mapping(pt_output *output, size_t index, const pt_offload_mapping *mapping) {
    const pt_maps_row_state *row = &mapping->row;
    open_object(output, index, "name", mapping->item.expression);
    put_position(output, &mapping->item.variable->place);
    put_address(output, "device_address", row->address);
    put_number(output, "size", row->size);
    if (row->kind < PT_ROW_BLOCK) {
        put_address(output, "host_address", row->host);
        if (row->dynamic_count == PT_MAPS_INFINITE)
            put_text(output, "dynamic_references", "infinite");
        else
            put_number(output, "dynamic_references", row->dynamic_count);
        put_number(output, "hold_references", row->hold_count);
    }
    pt_put_char(output, '}');
}

static void put_table(pt_output *output, const char *prefix, const pt_offload_table *table) {
    size_t mapped = 0;
    pt_putf(output, ",\n\"%smappings\":[", prefix);
    for (; mapped < table->count && table->items[mapped].row.kind < PT_ROW_BLOCK; mapped++)
        put_mapping(output, mapped, &table->items[mapped]);
    pt_putf(output, "],\n\"%sblocks\":[", prefix);
    for (size_t i = mapped; i < table->count; i++)
        put_mapping(output, i - mapped, &table->items[i]);
    pt_put_char(output, ']');
}

static void put_times(pt_output *output, const pt_offload_profile *profile,
                      const pt_offload_device *device) {
    static const char *const sources[] = {
        [PT_TIMES_HOST] = "host", [PT_TIMES_ESTIMATED] = "estimated", [PT_TIMES_TRACED] = "traced"};
    static const char *const keys[PT_DIRECTIONS][2] = {
        {"latency_to_device", "bytes_per_second_to_device"},
        {"latency_from_device", "bytes_per_second_from_device"}};
    put_text(output, "times", sources[device->times]);
    for (size_t i = 0; i < PT_DIRECTIONS; i++) {
        pt_maps_rate rate = device->rates[i];
        put_seconds(output, profile, keys[i][0], rate.latency);
        pt_putf(output, ",\"%s\":%.0f", keys[i][1],
                rate.ticks ? (double)PT_RATE_BYTES / pt_offload_seconds(profile, rate.ticks) : 0);
    }
}

static void put_devices(pt_output *output, const pt_offload_profile *profile) {
    pt_put(output, ",\n\"devices\":[");
    size_t index = 0;
    for (size_t i = 0; i < profile->processes.count; i++) {
        const pt_offload_process *process = &profile->processes.items[i];
        for (size_t j = 0; j < process->devices.count; j++) {
            const pt_offload_device *device = &process->devices.items[j];
            open_object(output, index++, "program", process->header.program);
            put_number(output, "pid", process->header.pid);
            put_number(output, "device", device->number);
            put_text(output, "type", device->type);
            pt_putf(output, ",\"exited\":%s,\"inferred\":%s",
                    process->header.flags & PT_MAPS_EXITED ? "true" : "false",
                    device->inferred ? "true" : "false");
            put_times(output, profile, device);
            put_number(output, "peak_bytes", device->peak_bytes);
            put_table(output, "", &device->at_end);
            put_table(output, "peak_", &device->at_peak);
            pt_put_char(output, '}');
        }
    }
    pt_put_char(output, ']');
}

static void put_text_in_list(pt_output *output, size_t index, const char *text) {
    pt_put(output, index ? "," : "");
    pt_put_json_string(output, pt_string_of(text));
}

pt_error *pt_offload_write_json(pt_output *output, const pt_offload_run *run) {
    const pt_offload_profile *profile = run->profile;
    pt_put(output, "{\"version\":1,\"command\":[");
    for (size_t i = 0; run->command[i]; i++)
        put_text_in_list(output, i, run->command[i]);
    pt_putf(output, "],\"exit_status\":%d,\"signal\":%d,\"seconds\":%.9f", run->exit_code,
            run->signal, run->seconds);
    put_activity(output, profile, profile->activity);
    pt_put(output, ",\n\"notes\":[");
    for (size_t i = 0; i < profile->notes.count; i++)
        put_text_in_list(output, i, profile->notes.items[i]);
    pt_put_char(output, ']');
    put_findings(output, profile);
    put_variables(output, profile);
    put_constructs(output, profile);
    put_devices(output, profile);
    pt_put(output, "}\n");
    return NULL;
}
