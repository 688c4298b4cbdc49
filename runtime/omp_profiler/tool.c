/* The OMPT tool, through which libomptarget reports what it really does. */
#include "confirm.h"
#include "construct.h"
#include "devices.h"
#include "observed.h"
#include "replay.h"
#include "routine.h"
#include "support/real.h"
#include "tracing.h"

#include <stdlib.h>

__attribute__((weak, visibility("default"))) void __tsan_init(void);

/* A thread has one data operation under way at a time. */
static _Thread_local uint64_t operation_start;
static _Thread_local pt_mapping *being_freed;

static void on_device_initialize(int number, const char *type, void *device, pt_ompt_lookup lookup,
                                 const char *documentation) {
    (void)documentation;
    pt_device_started(number, type);
    pt_tracing_start(number, device, lookup);
    pt_tool_has_connected();
}

/* The call that the runtime is working for, which is none while a kernel's own code runs. */
static pt_call *active_call(void) {
    pt_call *call = pt_current_call;
    return call && (call->inferred || call->phase != PT_RUNNING) ? call : NULL;
}

/* Gives the operation that begins an id, which its record in the device's trace will bear. */
static void label_operation(pt_call *call, uint64_t *id) {
    if (!atomic_load_explicit(&pt_is_tracing, memory_order_relaxed) || !id)
        return;
    *id = call && call->kind <= PT_SITE_UPDATE ? (call->trace_id = pt_tracing_id()) : 0;
}

/* No kernel is running on it, and the runtime has released its locks, so it can still be read. */
PT_NOINLINE static void start_freeing(int device, uintptr_t address) {
    bool examine;
    being_freed = pt_observe_freeing(device, address, &examine);
    if (examine)
        pt_confirm_last(being_freed);
}

static void observe(pt_call *call, pt_activity activity, const pt_operation *operation) {
    if (activity == PT_ACTIVITY_ALLOCATION)
        pt_observe_allocation(call, operation);
    else
        pt_observe_copy(call, activity, operation);
}

/* The work of routines such as omp_target_memcpy_rect gets a site of its own. */
PT_COLD static void observe_alone(int device, pt_activity activity, const pt_operation *operation,
                                  const void *caller) {
    pt_call call;
    if (pt_routine_begin(&call, PT_SITE_OTHER_CALL, device, caller)) {
        call.must_place_globals = false; /* the runtime may be holding its own locks */
        observe(&call, activity, operation);
        pt_routine_end(&call, operation->interval);
    }
}

static void observe_on(pt_call *call, int device, pt_activity activity,
                       const pt_operation *operation, const void *caller) {
    if (call)
        observe(call, activity, operation);
    else
        observe_alone(device, activity, operation, caller);
}

/* Kept out of the callback, whose other half then needs no stack frame. */
PT_HOT PT_NOINLINE static void end_operation(pt_call *call, int type, uintptr_t from,
                                             int from_device, uintptr_t to, int to_device,
                                             size_t size, const void *caller) {
    pt_operation operation = {from, to, size, pt_step_interval(call, operation_start)};
    if (type == PT_OMPT_DELETE) {
        pt_observe_freed(being_freed, operation.interval);
        being_freed = NULL;
        if (call)
            call->later_ticks += pt_interval_ticks(operation.interval);
    } else if (type == PT_OMPT_ALLOCATE) {
        observe_on(call, to_device, PT_ACTIVITY_ALLOCATION, &operation, caller);
    } else if (type == PT_OMPT_TO_DEVICE || type == PT_OMPT_FROM_DEVICE ||
               type == PT_OMPT_TRANSFER) {
        if (pt_is_started_device(from_device)) {
            pt_operation fetch = {to, from, size, operation.interval};
            observe_on(call, from_device, PT_ACTIVITY_FROM_DEVICE, &fetch, caller);
            operation.interval.start = operation.interval.end;
        }
        if (pt_is_started_device(to_device))
            observe_on(call, to_device, PT_ACTIVITY_TO_DEVICE, &operation, caller);
    }
}

PT_NOINLINE static void follow_operation(int endpoint, uint64_t *id, int type, void *from,
                                         int from_device, void *to, int to_device, size_t size,
                                         const void *caller) {
    pt_call *call = active_call();
    if (call && (call->inferred || call->kind > PT_SITE_UPDATE)) {
        if (!pt_tool_is_connected())
            pt_tool_has_connected();
        label_operation(NULL, id);
        return;
    }
    type &= ~PT_OMPT_ASYNCHRONOUS;
    if (endpoint == PT_OMPT_END) {
        end_operation(call, type, (uintptr_t)from, from_device, (uintptr_t)to, to_device, size,
                      caller);
    } else if (endpoint == PT_OMPT_BEGIN) {
        if (type == PT_OMPT_DELETE)
            start_freeing(from_device, (uintptr_t)from);
        label_operation(call, id);
        operation_start = pt_step_start(call);
    }
}

static void on_data_operation(int endpoint, void *task, void *target, uint64_t *id, int type,
                              void *from, int from_device, void *to, int to_device, size_t size,
                              const void *caller) {
    (void)task, (void)target;
    pt_call *call = pt_current_call;
    if (!call || !call->replayed)
        follow_operation(endpoint, id, type, from, from_device, to, to_device, size, caller);
    else if (endpoint == PT_OMPT_END && (type & ~PT_OMPT_ASYNCHRONOUS) == PT_OMPT_ALLOCATE)
        pt_replay_allocated(call, (uintptr_t)to);
}

PT_HOT PT_NOINLINE static void follow_launch(pt_call *call, int endpoint, uint64_t *id) {
    if (!call || call->kind != PT_SITE_TARGET) {
        label_operation(NULL, id);
        pt_session_flag(PT_MAPS_FOREIGN_LAUNCH);
    } else if (!call->inferred) {
        if (endpoint & PT_OMPT_BEGIN && call->phase == PT_ENTERING) {
            label_operation(call, id);
            pt_construct_kernel_starts(call);
        }
        if (endpoint & PT_OMPT_END && call->phase == PT_RUNNING)
            pt_construct_kernel_ends(call);
    }
}

static void on_submit(int endpoint, void *target, uint64_t *id, unsigned teams) {
    (void)target, (void)teams;
    pt_call *call = pt_current_call;
    if (!call || !call->replayed)
        follow_launch(call, endpoint, id);
}

static int initialize(pt_ompt_lookup lookup, int host_device, void *data) {
    (void)host_device, (void)data;
    int (*set_callback)(int, pt_entry_point) =
        (int (*)(int, pt_entry_point))lookup("ompt_set_callback");
    if (!set_callback)
        return 0;
    set_callback(PT_OMPT_DEVICE_INITIALIZE, (pt_entry_point)on_device_initialize);
    set_callback(PT_OMPT_DEVICE_FINALIZE, (pt_entry_point)pt_tracing_end);
    set_callback(PT_OMPT_DATA_OPERATION, (pt_entry_point)on_data_operation);
    set_callback(PT_OMPT_SUBMIT, (pt_entry_point)on_submit);
    return 1;
}

static void finalize(void *data) { (void)data; }

typedef pt_ompt_tool *tool_starter(unsigned version, const char *runtime);

/* A process has room for one tool, and the program's own goes first. */
PT_EXPORT pt_ompt_tool *ompt_start_tool(unsigned version, const char *runtime) {
    static pt_ompt_tool tool = {initialize, finalize, 0};
    tool_starter *next = (tool_starter *)pt_find_next("ompt_start_tool");
    pt_ompt_tool *other = next ? next(version, runtime) : NULL;
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    if (other || (libraries && *libraries) || !pt_session_wanted())
        return other;
    /* libomp loads its race detector for programs built with ThreadSanitizer. */
    return __tsan_init ? NULL : &tool;
}
