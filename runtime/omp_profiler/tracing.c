#include "tracing.h"

#include "model/mapping.h"
#include "model/session.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Far more operations than the runtime's buffers hold. */
enum { BUFFER_SIZE = 64 << 10, OPEN_OPERATIONS = 1 << 14 };

typedef struct {
    void *_Atomic handle; /* set last */
    pid_t process;
    int (*flush)(void *device);
    int (*advance)(void *device, void *buffer, size_t size, uint64_t cursor, uint64_t *next);
    const pt_ompt_record *(*record_at)(void *buffer, uint64_t cursor);
    double (*in_seconds)(void *device, uint64_t time);
} traced_device;

/* The tool's half of an operation and its record's, of which either may come first. */
typedef struct {
    uint64_t id;
    pt_maps_amount *sum;
    uint64_t bytes;
    uint64_t nanoseconds;
    bool timed;
} operation;

_Atomic bool pt_is_tracing;
static traced_device devices[PT_DEVICE_LIMIT];
static operation *operations;

uint64_t pt_tracing_id(void) {
    static _Atomic uint64_t last;
    return ++last;
}

/* NULL if a later operation has taken its place. */
static operation *operation_of(uint64_t id) {
    if (!operations && !(operations = pt_new(OPEN_OPERATIONS * sizeof *operations)))
        return NULL;
    operation *slot = &operations[id % OPEN_OPERATIONS];
    if (slot->id < id)
        *slot = (operation){.id = id};
    return slot->id == id ? slot : NULL;
}

static void settle(operation *both) {
    if (!both->sum || !both->timed)
        return;
    both->sum->count++;
    both->sum->bytes += both->bytes;
    both->sum->ticks += both->nanoseconds;
    both->sum = NULL;
}

PT_COLD void pt_tracing_expect(uint64_t id, pt_maps_amount *sum, uint64_t bytes) {
    operation *expected = operation_of(id);
    if (expected) {
        expected->sum = sum;
        expected->bytes = bytes;
        settle(expected);
    }
}

static void take_record(const pt_ompt_record *record, double nanoseconds_per_unit) {
    bool is_copy =
        record->type == PT_OMPT_DATA_OPERATION || record->type == PT_OMPT_PLAIN_DATA_OPERATION;
    if (!is_copy && record->type != PT_OMPT_SUBMIT && record->type != PT_OMPT_PLAIN_SUBMIT)
        return;
    uint64_t id = is_copy ? record->data.id : record->kernel.id;
    uint64_t end = is_copy ? record->data.end_time : record->kernel.end_time;
    /* An end of zero means that the time is not known. */
    if (!id || !end || end < record->time || !pt_lock())
        return;
    operation *timed = operation_of(id);
    if (timed) {
        timed->nanoseconds = (uint64_t)((double)(end - record->time) * nanoseconds_per_unit + 0.5);
        timed->timed = true;
        settle(timed);
    }
    pt_unlock();
}

static void on_buffer_wanted(int number, void **buffer, size_t *size) {
    (void)number;
    *buffer = pt_resize(NULL, BUFFER_SIZE);
    *size = *buffer ? BUFFER_SIZE : 0;
}

static void on_buffer_filled(int number, void *buffer, size_t size, uint64_t cursor, int owned) {
    const traced_device *device = number >= 0 && number < PT_DEVICE_LIMIT ? &devices[number] : NULL;
    void *handle = device ? device->handle : NULL;
    if (handle && size) {
        /* Seconds since 1970 are too coarse for a short copy, so only the clock's rate is taken. */
        enum { SPAN = 1000000000 };
        double scale =
            (device->in_seconds(handle, SPAN) - device->in_seconds(handle, 0)) * 1e9 / (double)SPAN;
        const pt_ompt_record *record;
        while (scale > 0 && (record = device->record_at(buffer, cursor))) {
            take_record(record, scale);
            if (!device->advance(handle, buffer, size, cursor, &cursor))
                break;
        }
    }
    if (owned)
        free(buffer);
}

typedef int event_switch(void *device, unsigned enable, unsigned type);

static bool trace_either(event_switch *set, void *device, unsigned type, unsigned plain_type) {
    return set(device, 1, type) >= PT_OMPT_SOMETIMES ||
           set(device, 1, plain_type) >= PT_OMPT_SOMETIMES;
}

void pt_tracing_start(int number, void *device, pt_ompt_lookup lookup) {
    if (!lookup || !device || number < 0 || number >= PT_DEVICE_LIMIT)
        return;
    traced_device *traced = &devices[number];
    event_switch *set;
    int (*start)(void *, __typeof__(&on_buffer_wanted), __typeof__(&on_buffer_filled));
#define FIND(pointer, name) ((pointer) = (__typeof__(pointer))lookup(name))
    if (!FIND(set, "ompt_set_trace_ompt") || !FIND(start, "ompt_start_trace") ||
        !FIND(traced->flush, "ompt_flush_trace") ||
        !FIND(traced->advance, "ompt_advance_buffer_cursor") ||
        !FIND(traced->record_at, "ompt_get_record_ompt") ||
        !FIND(traced->in_seconds, "ompt_translate_time") ||
        !trace_either(set, device, PT_OMPT_DATA_OPERATION, PT_OMPT_PLAIN_DATA_OPERATION) ||
        !trace_either(set, device, PT_OMPT_SUBMIT, PT_OMPT_PLAIN_SUBMIT))
        return;
    traced->process = getpid();
    traced->handle = device;
    if (start(device, on_buffer_wanted, on_buffer_filled))
        pt_is_tracing = true;
    else
        traced->handle = NULL;
}

/* A forked child lacks the threads that deliver records, and would wait for them for ever. */
static void flush(const traced_device *device) {
    if (device->handle && device->process == getpid())
        device->flush(device->handle);
}

void pt_tracing_flush(void) {
    for (size_t number = 0; pt_is_tracing && number < PT_DEVICE_LIMIT; number++)
        flush(&devices[number]);
}

void pt_tracing_end(int number) {
    if (number >= 0 && number < PT_DEVICE_LIMIT)
        devices[number].handle = NULL;
}
