/* Decides which copies and allocations were wasted. Everything here needs the session's lock. */
#ifndef PT_OMP_PROFILER_WASTE_H
#define PT_OMP_PROFILER_WASTE_H

#include "model/mapping.h"
#include "support/content.h"
#include "support/state.h"

/* From this size, a copy that keeps repeating is checked every time. */
enum { PT_LARGE_COPY = 64 << 10 };

typedef struct {
    pt_mapping *mapping;
    pt_variable_usage *usage;
    uint64_t call; /* the construct or call that made it */
    uintptr_t host;
    uint64_t offset; /* in the mapping */
    uint64_t size;
    pt_interval interval;
} pt_copy;

/* Whether the device still holds what was last copied. */
typedef enum {
    PT_AS_COPIED,    /* unless a kernel has run since */
    PT_AS_READ_BACK, /* likewise */
    PT_CHANGED,
    PT_UNKNOWABLE, /* a kernel had run by the time that it was freed */
} pt_device_state;

/* What part of a mapping held when it was last copied. */
typedef struct {
    pt_copy copy;
    pt_content content;
    uint64_t kernel_clock;
    uint64_t fetch_clock;
    uint64_t state_clock; /* the kernel clock for which `state` holds */
    uint64_t seen_by;     /* the call that examined the destination of its own copy */
    uint8_t state;        /* a pt_device_state */
    bool host_changed;
    bool repeated;  /* `copy` had the content of the one before it */
    bool to_device; /* the direction of `copy` */
    bool made_on_device;
    bool sent;   /* the content has gone to the device at least once */
    bool unread; /* `copy` went to the device, and nothing is yet known to have read it */
    bool stale;  /* from an earlier stay */
} pt_held;

/* A copy from the device whose data may not have arrived yet. */
typedef struct {
    pt_copy copy;
    uint64_t serial;
    uint64_t kernel_clock;
    pt_held before; /* its content is unknown if the range is new */
    bool whole;
    bool is_descriptor;
    bool kernel_between;
} pt_fetch;

void pt_waste_allocated(pt_mapping *mapping);
void pt_waste_freed(pt_mapping *mapping, pt_interval interval);

void pt_waste_sent(const pt_copy *copy, pt_content content);

/* Call the first when a copy from the device is issued, and the second once it is complete. */
pt_fetch pt_waste_fetching(const pt_copy *copy);
void pt_waste_fetched(const pt_fetch *fetch, pt_content content);

/* The range that was last copied by this route, and the ranges by their age. Either may be NULL. */
pt_held *pt_waste_find(const pt_mapping *mapping, const pt_copy *route);
const pt_held *pt_waste_range(const pt_mapping *mapping, size_t index);

/* Whether only reading it back can tell that the device still holds the range's content. */
bool pt_waste_is_in_doubt(const pt_held *held);

/*
 * Notes what the range of `copy` held on the device, when the kernel clock read `clock`. `call` is
 * about to send it, or is zero.
 */
void pt_waste_saw_device(const pt_copy *copy, pt_content content, uint64_t clock, uint64_t call);

/* Judges the copies to the mapping that nothing has read: no later kernel will. */
void pt_waste_settle_transfers(pt_mapping *mapping);

/* Makes `range` the only one of a retired mapping. NULL leaves it none. */
void pt_waste_restore(pt_mapping *mapping, const pt_held *range);

/* Drops what is known of the mapping's past. */
void pt_waste_forget(pt_mapping *mapping);

#endif
