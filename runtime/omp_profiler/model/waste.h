/* Decides which copies and allocations were wasted. Everything here needs the session's lock. */
#ifndef PT_OMP_PROFILER_WASTE_H
#define PT_OMP_PROFILER_WASTE_H

#include "model/mapping.h"
#include "support/content.h"

typedef struct {
    pt_mapping *mapping;
    pt_variable_usage *usage;
    uint64_t call; /* the construct or call that made it */
    uintptr_t host;
    uint64_t offset; /* in the mapping */
    uint64_t size;
    uint64_t ticks;
} pt_copy;

/* What part of a mapping held when it was last copied. */
typedef struct {
    pt_copy copy;
    pt_content content;
    uint64_t kernel_clock;
    uint64_t fetch_clock;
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
    pt_held before; /* its content is unknown if the range is new */
    bool whole;
    bool is_descriptor;
    bool kernel_between;
} pt_fetch;

void pt_waste_allocated(pt_mapping *mapping);
void pt_waste_freed(pt_mapping *mapping, uint64_t ticks);

void pt_waste_sent(const pt_copy *copy, pt_content content);

/* Call the first when a copy from the device is issued, and the second once it is complete. */
pt_fetch pt_waste_fetching(const pt_copy *copy);
void pt_waste_fetched(const pt_fetch *fetch, pt_content content);

/* Judges the copies to the mapping that nothing has read: no later kernel will. */
void pt_waste_settle_transfers(pt_mapping *mapping);

/* Drops what is known of the mapping's past. */
void pt_waste_forget(pt_mapping *mapping);

#endif
