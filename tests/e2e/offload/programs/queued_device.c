/*
 * Makes libomptarget's host devices pass for GPUs, by standing between it and the profiler's tool.
 * It is linked into the program, so OpenMP finds its ompt_start_tool first.
 *
 * With TRACED set it also offers OMPT's tracing, as AMD's runtime does. A kernel then takes 5 s on
 * a clock that runs at 2 GHz, a byte to the device 1 us and a byte from it 3 us. Records are handed
 * over when a buffer is full, some ahead of their operation's end callback, and the rest on a
 * flush.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <omp-tools.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECOND = 2000000000, MICROSECOND = 2000, RECORDS_PER_BUFFER = 7 };

static ompt_initialize_t tool_initialize;
static ompt_set_callback_t real_set_callback;
static ompt_callback_device_initialize_t on_device;
static ompt_callback_target_data_op_emi_t on_operation;
static ompt_callback_target_submit_emi_t on_submit;
static ompt_callback_buffer_request_t on_buffer_wanted;
static ompt_callback_buffer_complete_t on_buffer_filled;
static ompt_record_ompt_t *buffer;
static size_t record_count;
static ompt_device_time_t now = 1;

static int flush_trace(ompt_device_t *device) {
    if (buffer)
        on_buffer_filled(0, buffer, record_count * sizeof *buffer, (uintptr_t)buffer, 1);
    buffer = NULL;
    record_count = 0;
    return 1;
}

static void trace(ompt_record_ompt_t record) {
    size_t size;
    if (!on_buffer_wanted)
        return;
    if (!buffer)
        on_buffer_wanted(0, (ompt_buffer_t **)&buffer, &size);
    buffer[record_count++] = record;
    if (record_count == RECORDS_PER_BUFFER)
        flush_trace(NULL);
}

/* Only OpenMP 5.0's kinds of event can be traced. */
static ompt_set_result_t set_trace(ompt_device_t *device, unsigned enable, unsigned type) {
    return type == ompt_callback_target_data_op || type == ompt_callback_target_submit
               ? ompt_set_always
               : ompt_set_never;
}

static int start_trace(ompt_device_t *device, ompt_callback_buffer_request_t wanted,
                       ompt_callback_buffer_complete_t filled) {
    on_buffer_wanted = wanted;
    on_buffer_filled = filled;
    return 1;
}

static int advance(ompt_device_t *device, ompt_buffer_t *records, size_t size,
                   ompt_buffer_cursor_t cursor, ompt_buffer_cursor_t *next) {
    *next = cursor + sizeof *buffer;
    return *next < (uintptr_t)records + size;
}

static ompt_record_ompt_t *record_at(ompt_buffer_t *records, ompt_buffer_cursor_t cursor) {
    return (ompt_record_ompt_t *)cursor;
}

static double in_seconds(ompt_device_t *device, ompt_device_time_t time) {
    return 1.7e9 + (double)time / SECOND;
}

static ompt_interface_fn_t look_up_on_device(const char *name) {
#define OFFER(text, type, function)                                                                \
    if (getenv("TRACED") && strcmp(name, text) == 0)                                               \
    return (ompt_interface_fn_t)(type){function}
    OFFER("ompt_set_trace_ompt", ompt_set_trace_ompt_t, set_trace);
    OFFER("ompt_start_trace", ompt_start_trace_t, start_trace);
    OFFER("ompt_flush_trace", ompt_flush_trace_t, flush_trace);
    OFFER("ompt_advance_buffer_cursor", ompt_advance_buffer_cursor_t, advance);
    OFFER("ompt_get_record_ompt", ompt_get_record_ompt_t, record_at);
    OFFER("ompt_translate_time", ompt_translate_time_t, in_seconds);
    return NULL;
}

static void pass_device(int number, const char *type, ompt_device_t *device,
                        ompt_function_lookup_t lookup, const char *documentation) {
    on_device(number, "sm_90", device, look_up_on_device, documentation);
}

static void pass_operation(ompt_scope_endpoint_t endpoint, ompt_data_t *task, ompt_data_t *target,
                           ompt_id_t *id, ompt_target_data_op_t type, void *from, int from_device,
                           void *to, int to_device, size_t size, const void *caller) {
    int sends = type == ompt_target_data_transfer_to_device;
    if (endpoint == ompt_scope_end) {
        /* On the host, issuing this small copy takes longer than any other. */
        if (sends && size == 8000)
            usleep(5000);
        ompt_record_ompt_t record = {.type = ompt_callback_target_data_op, .time = now};
        now += size * MICROSECOND * (sends ? 1 : 3);
        record.record.target_data_op =
            (ompt_record_target_data_op_t){.host_op_id = *id, .optype = type, .end_time = now};
        trace(record);
    }
    on_operation(endpoint, task, target, id, type, from, from_device, to, to_device, size, caller);
}

static void pass_submit(ompt_scope_endpoint_t endpoint, ompt_data_t *target, ompt_id_t *id,
                        unsigned teams) {
    on_submit(endpoint, target, id, teams);
    if (endpoint == ompt_scope_end) {
        ompt_record_ompt_t record = {.type = ompt_callback_target_submit, .time = now};
        now += 5L * SECOND;
        record.record.target_kernel =
            (ompt_record_target_kernel_t){.host_op_id = *id, .end_time = now};
        trace(record);
    }
}

static ompt_set_result_t set_callback(ompt_callbacks_t event, ompt_callback_t callback) {
#define INTERCEPT(wanted, theirs, ours)                                                            \
    if (event == wanted) {                                                                         \
        theirs = (__typeof__(theirs))callback;                                                     \
        callback = (ompt_callback_t)ours;                                                          \
    }
    INTERCEPT(ompt_callback_device_initialize, on_device, pass_device)
    INTERCEPT(ompt_callback_target_data_op_emi, on_operation, pass_operation)
    INTERCEPT(ompt_callback_target_submit_emi, on_submit, pass_submit)
    return real_set_callback(event, callback);
}

static ompt_interface_fn_t look_up(const char *name) { return (ompt_interface_fn_t)set_callback; }

static int initialize(ompt_function_lookup_t lookup, int host, ompt_data_t *data) {
    real_set_callback = (ompt_set_callback_t)lookup("ompt_set_callback");
    return tool_initialize(look_up, host, data);
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
    __typeof__(&ompt_start_tool) next = dlsym(RTLD_NEXT, "ompt_start_tool");
    ompt_start_tool_result_t *tool = next(version, runtime);
    if (tool) {
        tool_initialize = tool->initialize;
        tool->initialize = initialize;
    }
    return tool;
}
