/* One thread's passage through a construct or a device memory routine. */
#ifndef PT_OMP_PROFILER_CALL_H
#define PT_OMP_PROFILER_CALL_H

#include "model/session.h"
#include "model/waste.h"
#include "support/openmp.h"

/* An item of a map or motion clause, or a component into which a custom mapper divided one. */
typedef struct {
    uintptr_t base;
    uintptr_t begin;
    uint64_t size;
    uint64_t type;
    const char *name;
    pt_variable_usage *usage; /* see pt_usage_of */
    pt_mapping *made;         /* for this item; alive only until the construct has been entered */
    bool held;                /* see pt_confirm_hold */
    bool has_mapper;
    bool opens_mapper; /* a mapper's first component */
} pt_item;

/* The copies from the device that a construct has issued. */
typedef struct {
    pt_fetch *items;
    size_t count, capacity;
} pt_fetches;

typedef enum { PT_ENTERING, PT_RUNNING, PT_LEAVING, PT_UPDATING } pt_phase;

enum { PT_INLINE_ITEMS = 16, PT_INLINE_FETCHES = 4 };

typedef struct pt_call {
    struct pt_call *outer; /* a kernel on a host device may itself reach a construct */
    pt_device *device;
    pt_site *site;
    pt_site_kind kind;
    pt_phase phase;
    uint64_t id;
    uint64_t run; /* of its site, from one */
    uint64_t start, kernel_start;
    uint64_t own_ticks;        /* that the profiler has spent on the device */
    uint64_t trace_id;         /* of the operation under way, or zero; see tracing.h */
    pt_omp_location *location; /* set only while items are held */

    /*
     * Where times are estimated: when the copies so far will be done, and what followed the kernel.
     */
    bool estimated;
    uint64_t queue_end, later_ticks;

    bool replayed, recording; /* see replay.h */
    bool examines;            /* see confirm.h */
    uint64_t peak_epoch;      /* the device's, at the start */
    bool inferred;            /* see inferred.h */
    bool must_place_globals;
    unsigned step_weight; /* how many runs the times of its steps stand for; may be zero */
    size_t mappers_to_enter;

    pt_item *items; /* the construct's own, then the components */
    size_t own_count, count, capacity;
    size_t last_match;
    pt_fetches fetches;

    pt_item inline_items[PT_INLINE_ITEMS];
    pt_fetch inline_fetches[PT_INLINE_FETCHES];
} pt_call;

/* NULL outside any call that is being followed. */
extern _Thread_local pt_call *pt_current_call;

/* With the lock, starts following a call at `site`, which may be NULL. False on failure. */
bool pt_call_start(pt_call *call, pt_site *site);

/* Without the lock, stops following the call and releases what it holds. */
void pt_call_finish(pt_call *call);

/* The rest need the lock, and return NULL on failure. */
pt_item *pt_call_add_item(pt_call *call, const pt_item *item);
pt_fetch *pt_call_add_fetch(pt_call *call, const pt_fetch *fetch);
pt_variable_usage *pt_usage_of(pt_call *call, pt_item *item);

/* Whether a copy's destination is examined in this run of its site; see confirm.h. */
static inline bool pt_is_due(uint64_t run, uint64_t size) {
    enum { ALWAYS = 4, EARLY = 256, EARLY_BYTES = 64 << 20, PERIOD = 251 };
    return run <= ALWAYS || (run <= EARLY && size <= EARLY_BYTES / run) || !(run & (run - 1)) ||
           run % PERIOD == 0;
}

/*
 * A run is spaced if it starts this many ticks, at most half a millisecond, after the last that
 * was. Reading a small copy back then costs little beside what the program does meanwhile.
 */
enum { PT_SPACING = 500000 };

/* Whether any may be, given the kernel clock since which their destinations could have changed. */
static inline bool pt_may_be_due(const pt_device *device, const pt_site *site, uint64_t since) {
    return site->is_spaced || pt_is_due(site->record->counts.calls, 0) ||
           device->has_large_repeats || since < device->new_kernel_clock;
}

/* The start of an operation or kernel, and then its interval. `call` may be NULL. */
static inline uint64_t pt_step_start(const pt_call *call) {
    return !call || call->step_weight ? pt_now() : 0;
}

static inline pt_interval pt_step_interval(const pt_call *call, uint64_t start) {
    uint64_t ticks = start ? pt_interval_ticks((pt_interval){start, pt_now()}) : 0;
    return (pt_interval){start, start + (ticks * (call ? call->step_weight : 1))};
}

/* Whether the item has storage of its own in the mapping table. */
static inline bool pt_is_mapped_item(const pt_item *item) {
    return !(item->type & (PT_MAP_LITERAL | PT_MAP_PRIVATE | PT_MAP_ATTACH)) && !item->has_mapper;
}

#endif
