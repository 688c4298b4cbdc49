#include "tool.h"

#include "construct.h"
#include "observed.h"
#include "real.h"
#include "routine.h"

#include <stdlib.h>

__attribute__((weak, visibility("default"))) void __tsan_init(void);

static atomic_bool connected;

/* A thread has one data operation under way at a time. */
static _Thread_local uint64_t operation_start;
static _Thread_local pt_mapping *being_freed;

bool pt_tool_is_connected(void) { return atomic_load_explicit(&connected, memory_order_relaxed); }

static void on_device_initialize(int number, const char *type, void *device, pt_ompt_lookup lookup,
                                 const char *documentation) {
    (void)device, (void)lookup, (void)documentation;
    pt_table_name_device((uint32_t)number, type);
    pt_raise_device_count(number + 1);
    connected = true;
}

/* The call that the runtime is working for, which is none while a kernel's own code runs. */
static pt_call *active_call(void) {
    pt_call *call = pt_current_call;
    return call && (call->inferred || call->phase != PT_RUNNING) ? call : NULL;
}

static void observe(pt_call *call, pt_activity activity, const pt_operation *operation) {
    if (activity == PT_ACTIVITY_ALLOCATION)
        pt_observe_allocation(call, operation);
    else
        pt_observe_copy(call, activity, operation);
}

/* Outside constructs, the work of routines such as omp_target_memcpy_rect gets a site of its own.
 */
static void observe_on(int device, pt_activity activity, const pt_operation *operation,
                       const void *caller) {
    pt_call *call = active_call(), other;
    if (call) {
        observe(call, activity, operation);
    } else if (pt_routine_begin(&other, PT_SITE_OTHER_CALL, device, caller)) {
        other.must_place_globals = false; /* the runtime may be holding its own locks */
        observe(&other, activity, operation);
        pt_routine_end(&other, operation->span);
    }
}

/* The host goes by a negative number, or by the one after the last device. */
static bool is_device(int number) {
    return number >= 0 && number < atomic_load_explicit(&pt_device_count, memory_order_relaxed);
}

static void observe_transfer(uintptr_t from, int from_device, uintptr_t to, int to_device,
                             pt_operation operation, const void *caller) {
    bool fetches = is_device(from_device), sends = is_device(to_device);
    if (fetches) {
        operation.host = sends ? 0 : to;
        operation.address = from;
        observe_on(from_device, PT_ACTIVITY_FROM_DEVICE, &operation, caller);
        operation.span.start = operation.span.end;
    }
    if (sends) {
        operation.host = fetches ? 0 : from;
        operation.address = to;
        observe_on(to_device, PT_ACTIVITY_TO_DEVICE, &operation, caller);
    }
}

static void on_data_operation(int endpoint, void *task, void *target, void *id, int type,
                              void *from, int from_device, void *to, int to_device, size_t size,
                              const void *caller) {
    (void)task, (void)target, (void)id;
    const pt_call *call = active_call();
    if (!pt_tool_is_connected())
        connected = true;
    if (call && (call->inferred || call->kind > PT_SITE_UPDATE))
        return;

    type &= ~PT_OMPT_ASYNCHRONOUS;
    if (endpoint & PT_OMPT_BEGIN) {
        if (type == PT_OMPT_DELETE)
            being_freed = pt_observe_freeing(from_device, (uintptr_t)from);
        operation_start = pt_now();
    }
    if (!(endpoint & PT_OMPT_END))
        return;
    pt_operation operation = {(uintptr_t)from, (uintptr_t)to, size, {operation_start, pt_now()}};
    if (type == PT_OMPT_DELETE) {
        pt_observe_freed(being_freed, operation.span);
        being_freed = NULL;
    } else if (type == PT_OMPT_ALLOCATE) {
        observe_on(to_device, PT_ACTIVITY_ALLOCATION, &operation, caller);
    } else if (type == PT_OMPT_TO_DEVICE || type == PT_OMPT_FROM_DEVICE ||
               type == PT_OMPT_TRANSFER) {
        observe_transfer((uintptr_t)from, from_device, (uintptr_t)to, to_device, operation, caller);
    }
}

static void on_submit(int endpoint, void *target, void *id, unsigned teams) {
    (void)target, (void)id, (void)teams;
    pt_call *call = pt_current_call;
    if (!call || call->kind != PT_SITE_TARGET) {
        pt_session_flag(PT_MAPS_FOREIGN_LAUNCH);
    } else if (!call->inferred) {
        if (endpoint & PT_OMPT_BEGIN && call->phase == PT_ENTERING)
            pt_construct_kernel_starts(call);
        if (endpoint & PT_OMPT_END && call->phase == PT_RUNNING)
            pt_construct_kernel_ends(call);
    }
}

static int initialize(pt_ompt_lookup lookup, int host_device, void *data) {
    (void)host_device, (void)data;
    int (*set_callback)(int, pt_function) = (int (*)(int, pt_function))lookup("ompt_set_callback");
    if (!set_callback)
        return 0;
    set_callback(PT_OMPT_DEVICE_INITIALIZE, (pt_function)on_device_initialize);
    set_callback(PT_OMPT_DATA_OPERATION, (pt_function)on_data_operation);
    set_callback(PT_OMPT_SUBMIT, (pt_function)on_submit);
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
