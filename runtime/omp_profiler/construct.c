#include "construct.h"

#include "copies.h"
#include "devices.h"
#include "globals.h"
#include "inferred.h"
#include "model/activity.h"
#include "references.h"
#include "support/real.h"

static void add_own_items(pt_call *call, const pt_construct *construct) {
    const pt_omp_items *list = construct->items;
    for (size_t i = 0; i < construct->count; i++) {
        pt_item item = {.base = (uintptr_t)list->bases[i],
                        .begin = (uintptr_t)list->begins[i],
                        .size = list->sizes[i] > 0 ? (uint64_t)list->sizes[i] : 0,
                        .type = (uint64_t)list->types[i],
                        .name = list->names ? list->names[i] : NULL};
        item.has_mapper = list->mappers && list->mappers[i] && pt_is_mapped_item(&item);
        call->mappers_to_enter += item.has_mapper && item.size;
        if (!pt_call_add_item(call, &item))
            break;
    }
    call->own_count = call->count;
}

static void drop_reference(const pt_call *call, const pt_item *item) {
    pt_mapping *mapping = pt_is_mapped_item(item) ? pt_mapping_of(call, item) : NULL;
    if (mapping)
        pt_drop_reference(mapping, item);
}

static void start_leaving(pt_call *call) {
    call->phase = PT_LEAVING;
    for (size_t i = call->own_count; !call->inferred && i-- > 0;)
        drop_reference(call, &call->items[i]);
}

static void finish_entering(pt_call *call) {
    for (size_t i = 0; !call->inferred && i < call->count; i++)
        if (pt_is_mapped_item(&call->items[i]))
            pt_take_references(call, &call->items[i]);
    pt_note_reach(call);
    if (call->peak_epoch != call->device->record->peak_epoch)
        pt_table_retake_peak(call->device, call->site);
}

static void count_launch(pt_call *call) {
    call->site->record->counts.launches++;
    call->device->kernel_clock++;
}

PT_HOT bool pt_construct_begin(pt_call *call, const pt_construct *construct) {
    int64_t number = construct->device;
    if (number == PT_DEFAULT_DEVICE) {
        __typeof__(&omp_get_default_device) default_device = PT_REAL(omp_get_default_device);
        number = default_device ? default_device() : 0;
    }
    if (!pt_ready_device(number)) {
        pt_session_flag(PT_MAPS_RAN_ON_HOST);
        return false;
    }
    if (!pt_lock())
        return false;
    const char *location = construct->location ? construct->location->text : NULL;
    bool started = pt_call_start(
        call, pt_construct_site(construct->kind, (uint32_t)number, location, construct->anchor));
    if (started) {
        add_own_items(call, construct);
        call->inferred = !pt_tool_is_connected();
        if (call->kind == PT_SITE_EXIT_DATA)
            start_leaving(call);
        else if (call->kind != PT_SITE_UPDATE)
            call->phase = PT_ENTERING;
        if (call->inferred) {
            call->device->record->inferred = true;
            for (size_t i = 0; i < call->count; i++)
                pt_infer_before(call, &call->items[i]);
            call->kernel_start = pt_now();
        }
    }
    pt_unlock();
    return started;
}

void pt_construct_add_component(pt_call *call, const pt_item *component) {
    if (call->kind > PT_SITE_UPDATE || call->phase == PT_RUNNING || !pt_lock())
        return;
    /* Without OMPT, only their number tells a kernel's mappers on entry from those on exit. */
    if (call->inferred && call->kind == PT_SITE_TARGET && component->opens_mapper &&
        call->mappers_to_enter-- == 0) {
        call->phase = PT_RUNNING;
        pt_unlock();
        return;
    }
    pt_item *item = pt_call_add_item(call, component);
    if (item && call->inferred) {
        pt_infer_before(call, item);
    } else if (item && call->phase == PT_LEAVING) {
        drop_reference(call, item);
        call->last_match = call->count - 1;
    }
    pt_unlock();
}

/* A variable's launches are those of the kernels that its clauses belong to. */
static void count_kernel(pt_call *call, pt_interval interval) {
    call->device->kernel_clock++;
    pt_count_kernel(call->device, call->site, interval);
    for (size_t i = 0; i < call->count; i++) {
        pt_item *item = &call->items[i];
        if (item->type & PT_MAP_ATTACH || item->has_mapper ||
            (item->type & PT_MAP_LITERAL && !item->usage))
            continue;
        pt_variable_usage *usage = pt_usage_of(call, item);
        if (usage && usage->last_launch != call->id) {
            usage->last_launch = call->id;
            usage->counts->activity[PT_ACTIVITY_KERNEL].count++;
            usage->counts->activity[PT_ACTIVITY_KERNEL].ticks += pt_interval_ticks(interval);
        }
    }
}

void pt_construct_kernel_starts(pt_call *call) {
    /* Now, so that the table is whole even if this kernel crashes. */
    if (call->must_place_globals)
        pt_globals_place(call->device, true);
    call->must_place_globals = false;
    if (!pt_lock())
        return;
    finish_entering(call);
    count_launch(call);
    call->phase = PT_RUNNING;
    pt_unlock();
    call->kernel_start = pt_step_start(call);
}

void pt_construct_kernel_ends(pt_call *call) {
    pt_interval interval = pt_step_interval(call, call->kernel_start);
    if (!pt_lock())
        return;
    count_kernel(call, interval);
    start_leaving(call);
    call->count = call->own_count; /* the mappers run again */
    call->last_match = call->count ? call->count - 1 : 0;
    pt_unlock();
}

PT_HOT void pt_construct_end(pt_call *call, bool nowait) {
    pt_interval interval = {call->start, pt_now()};
    if (pt_lock()) {
        if (call->kind == PT_SITE_ENTER_DATA) {
            finish_entering(call);
        } else if (call->kind == PT_SITE_TARGET && call->inferred) {
            finish_entering(call);
            count_launch(call);
            count_kernel(call, (pt_interval){call->kernel_start, interval.end});
        }
        if (call->inferred)
            pt_infer_after(call, interval.end);
        pt_count_return(call->device, call->site, interval);
        pt_unlock();
    }
    if (call->inferred && call->kind == PT_SITE_ENTER_DATA)
        pt_infer_addresses(call);
    pt_copies_finish(call, nowait);
    pt_call_finish(call);
}
