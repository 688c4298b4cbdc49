/*
 * Reference counts, which no interface reveals, kept by libomptarget's rules. They are counted
 * after the runtime has entered a construct and before it leaves one, when the mappings are sure to
 * exist. Everything here needs the session's lock.
 */
#ifndef PT_OMP_PROFILER_REFERENCES_H
#define PT_OMP_PROFILER_REFERENCES_H

#include "call.h"

/* The mapping that holds the item, or NULL. */
pt_mapping *pt_mapping_of(const pt_call *call, const pt_item *item);

/* Adds the mapping that the runtime makes for an item. `allocation` may be zero. */
pt_mapping *pt_map_item(pt_call *call, pt_item *item, uintptr_t allocation, uint64_t bytes,
                        pt_interval interval);

/* The same for the pointer through which the item is reached. */
pt_mapping *pt_map_pointer(pt_call *call, const pt_item *item, uintptr_t allocation,
                           pt_interval interval);

/* Whether entering with this item raises the count of a mapping that exists. */
bool pt_raises_count(const pt_item *item);

void pt_take_references(pt_call *call, const pt_item *item);

/* Returns whether the runtime sees this as the mapping's last reference. */
bool pt_drop_reference(pt_mapping *mapping, const pt_item *item);

/* Notes what the construct's items give kernels and the host a way to. */
void pt_note_reach(pt_call *call);

#endif
