#include "offload/profile.h"

#include "offload/findings.h"
#include "os/file.h"
#include "os/folder.h"

#include <stdarg.h>
#include <stdio.h>

pt_error *pt_offload_note(pt_offload_profile *profile, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *note = pt_arena_vformat(&profile->arena, format, arguments);
    va_end(arguments);
    PT_TRY_ALLOC(note);
    for (size_t i = 0; i < profile->notes.count; i++)
        if (strcmp(profile->notes.items[i], note) == 0)
            return NULL;
    PT_TRY_ALLOC(PT_PUSH(&profile->notes, note));
    return NULL;
}

static pt_error *add_file(void *context, const char *path) {
    pt_offload_profile *profile = context;
    pt_bytes record;
    pt_error *error = pt_read_file(path, &profile->arena, &record);
    if (!error)
        error = pt_offload_add_record(profile, record);
    if (!error || error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error *failure =
        pt_offload_note(profile, "A record could not be read in full: %s.", error->cause);
    pt_error_free(error);
    return failure;
}

pt_error *pt_offload_add_folder(pt_offload_profile *profile, const char *folder) {
    return pt_walk_folder(folder, &(pt_walk){.visit_file = add_file, .context = profile});
}

const char *pt_offload_construct_kind(const pt_offload_construct *construct) {
    static const char *const names[PT_SITE_KINDS] = {
        [PT_SITE_TARGET] = "target",
        [PT_SITE_ENTER_DATA] = "target enter data",
        [PT_SITE_EXIT_DATA] = "target exit data",
        [PT_SITE_UPDATE] = "target update",
        [PT_SITE_ALLOC] = "omp_target_alloc",
        [PT_SITE_FREE] = "omp_target_free",
        [PT_SITE_MEMCPY] = "omp_target_memcpy",
        [PT_SITE_ASSOCIATE] = "omp_target_associate_ptr",
        [PT_SITE_OTHER_CALL] = "other call",
    };
    return construct->is_data_region ? "target data" : names[construct->kind];
}

uint64_t pt_offload_executions(const pt_offload_construct *construct) {
    return construct->calls - (construct->is_data_region ? construct->exits : 0);
}

static pt_maps_amount data_cost(const pt_maps_amount *activity) {
    pt_maps_amount sum = {0};
    for (size_t kind = 0; kind < PT_ACTIVITY_KERNEL; kind++)
        pt_offload_add_amount(&sum, activity[kind]);
    return sum;
}

static int compare_places(const pt_offload_place *a, const pt_offload_place *b) {
    int order = strcmp(a->file, b->file);
    if (!order)
        order = PT_COMPARE(a->line, b->line);
    return order ? order : strcmp(a->name, b->name);
}

/* The costlier first. Bytes decide between operations whose times are not known. */
static int compare_costs(pt_maps_amount a, pt_maps_amount b) {
    return a.ticks != b.ticks ? PT_COMPARE(b.ticks, a.ticks) : PT_COMPARE(b.bytes, a.bytes);
}

static int compare_variables(const void *left, const void *right) {
    const pt_offload_variable *a = *(void *const *)left, *b = *(void *const *)right;
    int order = compare_costs(data_cost(a->activity), data_cost(b->activity));
    return order ? order : compare_places(&a->place, &b->place);
}

static int compare_constructs(const void *left, const void *right) {
    const pt_offload_construct *a = *(void *const *)left, *b = *(void *const *)right;
    int order = PT_COMPARE(b->ticks, a->ticks);
    return order ? order : compare_places(&a->place, &b->place);
}

static int compare_findings(const void *left, const void *right) {
    const pt_offload_finding *a = left, *b = right;
    int order = compare_costs(a->wasted, b->wasted);
    if (!order)
        order = compare_places(&a->construct->place, &b->construct->place);
    if (!order)
        order = strcmp(a->item.expression, b->item.expression);
    return order ? order : PT_COMPARE(a->cause, b->cause);
}

static int compare_processes(const void *left, const void *right) {
    const pt_offload_process *a = left, *b = right;
    return PT_COMPARE(a->header.start_ticks, b->header.start_ticks);
}

static bool is_idle(const pt_offload_variable *variable) {
    return !data_cost(variable->activity).count && !variable->activity[PT_ACTIVITY_KERNEL].count;
}

/* Globals that never move, and whatever a forked child only inherited, have nothing to show. */
static void drop_idle(pt_offload_profile *profile) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->variables.count; i++)
        if (!is_idle(profile->variables.items[i]))
            profile->variables.items[kept++] = profile->variables.items[i];
    profile->variables.count = kept;
    kept = 0;
    for (size_t i = 0; i < profile->constructs.count; i++)
        if (profile->constructs.items[i]->calls)
            profile->constructs.items[kept++] = profile->constructs.items[i];
    profile->constructs.count = kept;
}

static pt_error *note_gaps(pt_offload_profile *profile, const pt_offload_process *process) {
    const pt_maps_header *header = &process->header;
    if (header->flags & PT_MAPS_INCOMPLETE)
        PT_TRY(pt_offload_note(profile, "Recording stopped early, for lack of memory or of space "
                                        "in the temporary folder."));
    if (header->flags & PT_MAPS_UNKNOWN_ENTRIES)
        PT_TRY(pt_offload_note(profile, "Some offload entries have an unknown layout, so their "
                                        "device globals are left out. LLVM 16 to 23 are known."));
    if (header->flags & PT_MAPS_UNKNOWN_ARGUMENTS)
        PT_TRY(pt_offload_note(profile,
                               "Kernel arguments of version %u have an unknown layout, so those "
                               "target regions have no names or findings. LLVM 16 to 23 are known.",
                               header->unknown_argument_version));
    else if (header->flags & PT_MAPS_FOREIGN_LAUNCH)
        PT_TRY(pt_offload_note(profile, "Some kernels ran outside target regions, so nothing is "
                                        "reported as unused."));
    if (header->flags & PT_MAPS_RAN_ON_HOST)
        PT_TRY(pt_offload_note(profile, "Some constructs ran on the host, and are left out."));
    for (size_t i = 0; i < process->devices.count; i++) {
        const pt_offload_device *device = &process->devices.items[i];
        if (device->inferred)
            PT_TRY(pt_offload_note(
                profile, "OMPT was silent (LLVM 16, no libomp.so on the library path, or another "
                         "tool), so copies and allocations follow from the clauses, and their "
                         "times are estimates."));
        else if (device->times == PT_TIMES_ESTIMATED)
            PT_TRY(pt_offload_note(profile,
                                   "Devices of type %s queue their work and were not traced, so "
                                   "the times of copies and "
                                   "kernels are estimates from a measured transfer rate.",
                                   device->type));
    }
    return NULL;
}

pt_error *pt_offload_finish(pt_offload_profile *profile) {
    PT_SORT(&profile->processes, compare_processes);
    for (size_t i = 0; i < profile->processes.count; i++) {
        PT_TRY(pt_offload_find_leaks(profile, &profile->processes.items[i]));
        PT_TRY(note_gaps(profile, &profile->processes.items[i]));
    }
    drop_idle(profile);
    PT_SORT(&profile->variables, compare_variables);
    PT_SORT(&profile->constructs, compare_constructs);
    PT_TRY(pt_offload_rank_findings(profile, compare_findings));
    if (profile->lacks_debug_info)
        PT_TRY(pt_offload_note(profile, "Some names or lines are unknown: build with -g."));
    if (!profile->constructs.count && !profile->notes.count)
        PT_TRY(pt_offload_note(profile, "No offloading through LLVM's libomptarget was seen."));
    return NULL;
}

void pt_offload_free(pt_offload_profile *profile) {
    for (size_t i = 0; i < profile->processes.count; i++) {
        pt_offload_process *process = &profile->processes.items[i];
        for (size_t j = 0; j < process->devices.count; j++) {
            PT_VECTOR_FREE(&process->devices.items[j].at_peak);
            PT_VECTOR_FREE(&process->devices.items[j].at_end);
            PT_VECTOR_FREE(&process->devices.items[j].waste_timelines);
        }
        PT_VECTOR_FREE(&process->devices);
        PT_VECTOR_FREE(&process->events);
        PT_VECTOR_FREE(&process->sites);
        PT_VECTOR_FREE(&process->items);
    }
    PT_VECTOR_FREE(&profile->processes);
    PT_VECTOR_FREE(&profile->variables);
    PT_VECTOR_FREE(&profile->constructs);
    PT_VECTOR_FREE(&profile->findings);
    PT_VECTOR_FREE(&profile->notes);
    pt_map_free(&profile->variable_index);
    pt_map_free(&profile->construct_index);
    pt_map_free(&profile->finding_index);
    pt_arena_free(&profile->arena);
}
