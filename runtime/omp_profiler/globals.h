/* The `declare target` variables that programs and libraries register. */
#ifndef PT_OMP_PROFILER_GLOBALS_H
#define PT_OMP_PROFILER_GLOBALS_H

#include "model/table.h"
#include "support/openmp.h"

/* These take the session's lock. */
void pt_globals_register(const pt_omp_library *library);
void pt_globals_unregister(const pt_omp_library *library);
void pt_globals_require(uint64_t requirements);

/*
 * Asks the runtime for the device addresses that are missing. Call it between operations. Only a
 * construct is sure to have loaded the device's images, so without one it may be worth asking
 * again.
 */
void pt_globals_place(pt_device *device, bool after_construct);

/* These need the lock. The first adds any new globals to the device's table. */
void pt_globals_load(pt_device *device);
bool pt_globals_share_memory(void);

#endif
