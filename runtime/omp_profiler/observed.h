/*
 * Gives OMPT's allocations and copies to their variables. Each function takes the session's lock.
 */
#ifndef PT_OMP_PROFILER_OBSERVED_H
#define PT_OMP_PROFILER_OBSERVED_H

#include "call.h"

typedef struct {
    uintptr_t host;
    uintptr_t address;
    uint64_t size;
    pt_interval interval;
} pt_operation;

/* `call` is a construct, or of the kind PT_SITE_OTHER_CALL. */
void pt_observe_allocation(pt_call *call, const pt_operation *operation);
void pt_observe_copy(pt_call *call, pt_activity direction, const pt_operation *operation);

/*
 * Before and after the runtime frees device memory. The first may return NULL, and says whether
 * pt_confirm_last is due.
 */
pt_mapping *pt_observe_freeing(int device_number, uintptr_t address, bool *examine);
void pt_observe_freed(pt_mapping *mapping, pt_interval interval);

/* With the lock held: describes a copy that is known only by its device address. */
pt_copy pt_copy_at_address(pt_call *call, const pt_operation *operation);

#endif
