/* A picture of a device's activity that takes the same space however long the run is. */
#ifndef PT_OMP_PROFILER_TIMELINE_H
#define PT_OMP_PROFILER_TIMELINE_H

#include "model/mapping.h"
#include "support/state.h"

/* These need the session's lock. */
void pt_timeline_add(pt_device *device, const pt_maps_event *event);
void pt_timeline_add_waste(pt_variable_usage *usage, pt_waste_kind kind, pt_interval interval);

#endif
