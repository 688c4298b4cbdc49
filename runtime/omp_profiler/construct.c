#include "construct.h"

#include "confirm.h"
#include "copies.h"
#include "devices.h"
#include "globals.h"
#include "inferred.h"
#include "model/activity.h"
#include "references.h"
#include "replay.h"
#include "support/real.h"
#include "tracing.h"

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
    if (call->run <= 2)
        call->device->new_kernel_clock = call->device->kernel_clock;
}

/* The items from `first` on are new. Needs the lock, and keeps it unless it returns false. */
static bool prepare_items(pt_call *call, size_t first) {
    bool is_kernel = call->kind == PT_SITE_TARGET;
    if (call->examines) {
        pt_unlock();
        pt_confirm_sends(call, first);
        if (!is_kernel)
            pt_confirm_fetches(call, first);
        if (!pt_lock())
            return false;
    }
    for (size_t i = first; call->inferred && i < call->count; i++)
        pt_infer_before(call, &call->items[i]);
    /* Only now does a kernel have its mappings. With OMPT that is so once it starts. */
    if (call->examines && call->inferred && is_kernel) {
        pt_unlock();
        pt_confirm_fetches(call, first);
        return pt_lock();
    }
    return true;
}

PT_HOT bool pt_construct_begin(pt_call *call, const pt_construct *construct) {
    int64_t number = construct->device;
    if (number == PT_DEFAULT_DEVICE) {
        __typeof__(&omp_get_default_device) default_device = PT_REAL(omp_get_default_device);
        number = default_device ? default_device() : 0;
    }
    if (!pt_ready_device(number) || pt_offloading_is_disabled()) {
        pt_session_flag(PT_MAPS_RAN_ON_HOST);
        return false;
    }
    if (!pt_lock())
        return false;
    const char *location = construct->location ? construct->location->text : NULL;
    if (!pt_call_start(call, pt_construct_site(construct->kind, (uint32_t)number, location,
                                               construct->anchor))) {
        pt_unlock();
        return false;
    }
    call->inferred = !pt_tool_is_connected();
    if (call->kind == PT_SITE_TARGET && !call->inferred && pt_replay_begin(call, construct)) {
        call->replayed = true;
        call->phase = PT_RUNNING;
        pt_unlock();
        return true;
    }
    add_own_items(call, construct);
    if (call->recording)
        pt_recording_begin(call);
    if (call->inferred)
        call->device->record->inferred = call->estimated = true;
    if (call->kind == PT_SITE_EXIT_DATA)
        start_leaving(call);
    else if (call->kind != PT_SITE_UPDATE)
        call->phase = PT_ENTERING;
    if (prepare_items(call, 0))
        pt_unlock();
    if (call->inferred && call->kind == PT_SITE_TARGET) {
        /* The copies that have just been counted start only now. */
        call->kernel_start = pt_now() + call->later_ticks - call->own_ticks;
        if (call->examines)
            pt_confirm_hold(call, construct);
    }
    return true;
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
    if (item && !call->inferred && call->phase == PT_LEAVING) {
        drop_reference(call, item);
        call->last_match = call->count - 1;
    }
    if (!item || prepare_items(call, call->count - 1))
        pt_unlock();
}

/* A variable's launches are those of the kernels that its clauses belong to. */
static void count_variables(pt_call *call) {
    call->device->kernel_clock++;
    for (size_t i = 0; i < call->count; i++) {
        pt_item *item = &call->items[i];
        if (item->type & PT_MAP_ATTACH || item->has_mapper ||
            (item->type & PT_MAP_LITERAL && !item->usage))
            continue;
        pt_variable_usage *usage = pt_usage_of(call, item);
        if (usage && usage->last_launch != call->id) {
            usage->last_launch = call->id;
            usage->counts->activity[PT_ACTIVITY_KERNEL].count++;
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
    if (call->recording)
        pt_recording_kernel(call);
    if (call->trace_id)
        pt_tracing_expect(call->trace_id, &call->site->record->counts.traced_kernels, 0);
    pt_unlock();
    if (call->examines)
        pt_confirm_fetches(call, 0);
    call->kernel_start = pt_step_start(call);
}

/* A kernel starts when the copies ahead of it are done. What follows it is counted from here. */
static void start_queued_kernel(pt_call *call) {
    if (call->kernel_start < call->queue_end)
        call->kernel_start = call->queue_end;
    call->later_ticks = 0;
}

void pt_construct_kernel_ends(pt_call *call) {
    pt_interval interval = pt_step_interval(call, call->kernel_start);
    if (!pt_lock())
        return;
    count_variables(call);
    if (!call->estimated)
        pt_count_kernel(call->device, call->site, interval);
    start_queued_kernel(call);
    start_leaving(call);
    call->count = call->own_count; /* the mappers run again */
    call->last_match = call->count ? call->count - 1 : 0;
    pt_unlock();
}

PT_COLD static void infer_kernel(pt_call *call) {
    if (pt_lock()) {
        finish_entering(call);
        count_launch(call);
        count_variables(call);
        start_queued_kernel(call);
        call->phase = PT_LEAVING;
        pt_unlock();
    }
    if (call->examines)
        pt_confirm_release(call);
}

/* A launch only queues a kernel. Its time is what the rest of its construct does not explain. */
static void estimate_kernel(pt_call *call, uint64_t end) {
    uint64_t later = call->later_ticks;
    pt_count_kernel(call->device, call->site,
                    (pt_interval){call->kernel_start < end ? call->kernel_start : end,
                                  end > later ? end - later : 0});
}

PT_HOT void pt_construct_end(pt_call *call, bool nowait) {
    if (call->kind == PT_SITE_TARGET && call->inferred)
        infer_kernel(call);
    pt_interval interval = {call->start, pt_now()};
    if (pt_lock()) {
        if (call->replayed)
            pt_replay_end(call);
        else if (call->recording)
            pt_recording_end(call);
        if (call->kind == PT_SITE_ENTER_DATA)
            finish_entering(call);
        if (call->inferred)
            pt_infer_after(call, interval.end);
        if (call->estimated && call->kind == PT_SITE_TARGET && call->phase == PT_LEAVING)
            estimate_kernel(call, interval.end);
        pt_count_return(call->device, call->site, interval, call->own_ticks);
        pt_unlock();
    }
    if (call->inferred && call->kind == PT_SITE_ENTER_DATA)
        pt_infer_addresses(call);
    pt_copies_finish(call, nowait);
    pt_call_finish(call);
}
