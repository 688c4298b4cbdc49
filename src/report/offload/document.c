#include "report/offload/document.h"

#include "base/escape.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void pt_offload_document_free(pt_offload_document *document) { pt_arena_free(&document->arena); }

const char *pt_offload_text(pt_offload_document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = pt_arena_vformat(&document->arena, format, arguments);
    va_end(arguments);
    document->failed |= !text;
    return text ? text : "";
}

/* Three significant digits, in the largest of `units` that fits. They are a thousand apart. */
static const char *scaled(pt_offload_document *document, double value, const char *const *units) {
    size_t unit = 0;
    for (; value >= 999.5 && units[unit + 1]; unit++)
        value /= 1000;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return pt_offload_text(document, "%.*f %s", decimals, value, units[unit]);
}

const char *pt_offload_size_text(pt_offload_document *document, uint64_t bytes) {
    return scaled(document, (double)bytes, (const char *[]){"B", "kB", "MB", "GB", "TB", NULL});
}

const char *pt_offload_time_text(pt_offload_document *document, double seconds) {
    return scaled(document, seconds * 1e9, (const char *[]){"ns", "us", "ms", "s", NULL});
}

const char *pt_offload_ticks_text(pt_offload_document *document, uint64_t ticks) {
    return ticks ? pt_offload_time_text(document, pt_offload_seconds(document->run->profile, ticks))
                 : "-";
}

static const char *count_text(pt_offload_document *document, uint64_t count) {
    return count ? pt_offload_text(document, "%" PRIu64, count) : "-";
}

const char *pt_offload_line_text(pt_offload_document *document, const pt_offload_place *place) {
    return place->line ? pt_offload_text(document, "%s:%u", place->file, place->line) : place->file;
}

const char *pt_offload_construct_text(pt_offload_document *document,
                                      const pt_offload_construct *construct) {
    return pt_offload_text(document, "%s at %s", pt_offload_construct_kind(construct),
                           pt_offload_line_text(document, &construct->place));
}

const char *pt_offload_cost_text(pt_offload_document *document, pt_maps_amount cost) {
    return pt_offload_text(
        document, "%s, %s%s%s",
        cost.count == 1 ? "once" : pt_offload_text(document, "%" PRIu64 " times", cost.count),
        pt_offload_size_text(document, cost.bytes), cost.ticks ? ", " : "",
        cost.ticks ? pt_offload_ticks_text(document, cost.ticks) : "");
}

const char *pt_offload_doubt_text(pt_offload_document *document,
                                  const pt_offload_finding *finding) {
    if (!finding->presumed)
        return "";
    return pt_offload_text(document, " (%" PRIu64 " checked, the rest presumed alike)",
                           finding->wasted.count - finding->presumed);
}

const char *pt_offload_waste_text(pt_offload_document *document) {
    const pt_offload_run *run = document->run;
    /* Threads and processes waste time side by side. */
    double seconds =
        PT_MIN(pt_offload_seconds(run->profile, run->profile->wasted_ticks), run->seconds);
    if (seconds <= 0)
        return "";
    return pt_offload_text(document, "up to %s, %.1f%% of the run",
                           pt_offload_time_text(document, seconds), 100 * seconds / run->seconds);
}

const char *pt_offload_command_text(pt_offload_document *document) {
    PT_SCOPED(pt_output_free) pt_output line = {0};
    for (const char *const *word = document->run->command; *word; word++) {
        pt_put(&line, line.size ? " " : "");
        pt_put_shell_word(&line, pt_string_of(*word));
    }
    document->failed |= line.error_number != 0;
    return pt_offload_text(document, "%.*s", PT_STRING_ARGS(((pt_string){line.data, line.size})));
}

const char *pt_offload_ending_text(pt_offload_document *document) {
    const pt_offload_run *run = document->run;
    const char *time = pt_offload_time_text(document, run->seconds);
    if (!run->signal)
        return pt_offload_text(document, "exited with status %d after %s", run->exit_code, time);
    const char *ending = pt_offload_text(document, "died of signal %d (%s) after %s", run->signal,
                                         pt_signal_text(run->signal), time);
    for (size_t i = 0; i < run->profile->constructs.count; i++)
        if (run->profile->constructs.items[i]->running)
            return pt_offload_text(
                document, "%s, in %s", ending,
                pt_offload_construct_text(document, run->profile->constructs.items[i]));
    return ending;
}

const char *pt_offload_device_text(pt_offload_document *document, const pt_offload_process *process,
                                   const pt_offload_device *device) {
    const char *name = pt_offload_text(document, "Device %u (%s)", device->number, device->type);
    if (document->run->profile->processes.count == 1)
        return name;
    return pt_offload_text(document, "%s in process %u (%s)", name, process->header.pid,
                           process->header.program);
}

static pt_offload_grid new_grid(pt_offload_document *document, const char *title,
                                const pt_offload_column *columns, size_t column_count,
                                size_t row_count) {
    size_t shown = PT_MIN(row_count, document->row_limit);
    const char **cells = PT_ARENA_NEW(&document->arena, const char *, (shown * column_count) + 1);
    document->failed |= !cells;
    return (pt_offload_grid){title, columns,           column_count,
                             cells, cells ? shown : 0, row_count - shown};
}

#define ACTIVITY_COLUMNS                                                                           \
    {"To device", true}, {"Time", true}, {"From device", true}, {"Time", true}, {"Allocs", true},  \
        {"Time", true}, {"Launches", true}, {                                                      \
        "Kernels", true                                                                            \
    }

static void fill_activity(pt_offload_document *document, const char **cell,
                          const pt_maps_amount *activity) {
    for (size_t kind = 0; kind < PT_ACTIVITY_KINDS; kind++) {
        bool is_copy = kind <= PT_ACTIVITY_FROM_DEVICE && activity[kind].count;
        *cell++ = is_copy ? pt_offload_size_text(document, activity[kind].bytes)
                          : count_text(document, activity[kind].count);
        *cell++ = pt_offload_ticks_text(document, activity[kind].ticks);
    }
}

pt_offload_grid pt_offload_variable_grid(pt_offload_document *document) {
    static const pt_offload_column columns[] = {
        {"Variable", false}, {"Declared", false}, ACTIVITY_COLUMNS};
    const pt_offload_profile *profile = document->run->profile;
    pt_offload_grid grid =
        new_grid(document, "Variables", columns, PT_COUNT_OF(columns), profile->variables.count);
    for (size_t i = 0; i < grid.row_count; i++) {
        const pt_offload_variable *variable = profile->variables.items[i];
        const char **cell = grid.cells + (i * grid.column_count);
        *cell++ = variable->place.name;
        *cell++ = pt_offload_line_text(document, &variable->place);
        fill_activity(document, cell, variable->activity);
    }
    return grid;
}

pt_offload_grid pt_offload_construct_grid(pt_offload_document *document) {
    static const pt_offload_column columns[] = {
        {"Construct", false}, {"Line", false}, {"Runs", true}, {"Total", true}, ACTIVITY_COLUMNS};
    const pt_offload_profile *profile = document->run->profile;
    pt_offload_grid grid =
        new_grid(document, "Constructs", columns, PT_COUNT_OF(columns), profile->constructs.count);
    for (size_t i = 0; i < grid.row_count; i++) {
        const pt_offload_construct *construct = profile->constructs.items[i];
        const char **cell = grid.cells + (i * grid.column_count);
        *cell++ = pt_offload_construct_kind(construct);
        *cell++ = pt_offload_line_text(document, &construct->place);
        *cell++ = count_text(document, pt_offload_executions(construct));
        *cell++ = pt_offload_ticks_text(document, construct->ticks);
        fill_activity(document, cell, construct->activity);
    }
    return grid;
}

static const char *address_text(pt_offload_document *document, uint64_t address) {
    return address ? pt_offload_text(document, "0x%016" PRIx64, address) : "-";
}

static const char *references_text(pt_offload_document *document, const pt_maps_row_state *row,
                                   uint32_t count) {
    if (row->kind >= PT_ROW_BLOCK)
        return "-";
    return count == PT_MAPS_INFINITE ? "INF" : pt_offload_text(document, "%u", count);
}

static pt_offload_grid mapping_grid(pt_offload_document *document, const char *title,
                                    const pt_offload_table *table) {
    static const pt_offload_column columns[] = {
        {"Host address", false}, {"Device address", false}, {"Bytes", true},    {"Dynamic", true},
        {"Hold", true},          {"Variable", false},       {"Declared", false}};
    pt_offload_grid grid = new_grid(document, title, columns, PT_COUNT_OF(columns), table->count);
    for (size_t i = 0; i < grid.row_count; i++) {
        const pt_offload_mapping *mapping = &table->items[i];
        const char **cell = grid.cells + (i * grid.column_count);
        *cell++ = address_text(document, mapping->row.host);
        *cell++ = address_text(document, mapping->row.address);
        *cell++ = count_text(document, mapping->row.size);
        *cell++ = references_text(document, &mapping->row, mapping->row.dynamic_count);
        *cell++ = references_text(document, &mapping->row, mapping->row.hold_count);
        *cell++ = mapping->item.expression;
        *cell = pt_offload_line_text(document, &mapping->item.variable->place);
    }
    return grid;
}

pt_offload_grid pt_offload_peak_grid(pt_offload_document *document,
                                     const pt_offload_device *device) {
    const pt_offload_construct *cause = device->peak_construct;
    const char *title =
        pt_offload_text(document, "Mappings at the peak of %s%s%s",
                        pt_offload_size_text(document, device->peak_bytes), cause ? ", in " : "",
                        cause ? pt_offload_construct_text(document, cause) : "");
    return mapping_grid(document, title, &device->at_peak);
}

pt_offload_grid pt_offload_end_grid(pt_offload_document *document,
                                    const pt_offload_process *process,
                                    const pt_offload_device *device) {
    const char *title = "Mappings when last seen";
    if (process->header.flags & PT_MAPS_INCOMPLETE)
        title = "Mappings when recording stopped";
    else if (process->header.flags & PT_MAPS_EXITED)
        title = "Mappings at exit";
    else if (document->run->signal)
        title = "Mappings at the crash";
    return mapping_grid(document, title, &device->at_end);
}
