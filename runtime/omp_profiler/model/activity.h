/* Accounts for what a device does: totals, timeline and trace. Needs the session's lock. */
#ifndef PT_OMP_PROFILER_ACTIVITY_H
#define PT_OMP_PROFILER_ACTIVITY_H

#include "model/table.h"
#include "support/state.h"

/* A copy in either direction. */
void pt_count_copy(pt_device *device, const pt_variable_usage *usage, pt_activity direction,
                   uint64_t bytes, pt_interval interval);

/* Adds a mapping that `stay->owner` has allocated. NULL on failure. */
pt_mapping *pt_count_allocation(pt_device *device, pt_stay *stay, uintptr_t allocation,
                                pt_interval interval);

/* Ends a mapping that has been removed from the table. */
void pt_count_free(pt_mapping *mapping, pt_interval interval);

void pt_count_kernel(pt_device *device, const pt_site *site, pt_interval interval);

/* The end of a construct or call. `own_ticks` of its time were the profiler's. */
void pt_count_return(pt_device *device, const pt_site *site, pt_interval interval,
                     uint64_t own_ticks);

#endif
