/*
 * What the compiler's constructors register with HIP: fat binaries, and the names of the device
 * variables behind their shadows. The calls pass through the runtime, which so learns what it may
 * safely ask for. Real HIP aborts in two cases that its documentation does not mention:
 *
 *  - hipGetSymbolAddress is given a registered variable that the code object lacks. Clang registers
 *    variables even for kernels and units that it does not instrument.
 *  - Two shadows of one variable have both been looked up, when their fat binary is unregistered.
 *    Clang registers a unit's names once for each kernel.
 *
 * So of the compiler's shadows only the section tables are ever looked up, and only if the code
 * object has them. Everything here needs pt_hip_lock.
 */
#ifndef PT_HIP_REGISTRY_H
#define PT_HIP_REGISTRY_H

#include "device/hip/memory.h"

/* The name of the profile variable that was registered for `shadow`, or NULL. */
const char *pt_registered_name(const void *shadow);

/* Whether a registration went unrecorded for want of memory. */
bool pt_registry_is_incomplete(void);

/*
 * Finds a section table on the current device. Gives a null address if that has none: the unit is
 * unloaded, was not built for it, or has no instrumented function. Returns NULL, or the cause of a
 * failure.
 */
const char *pt_find_table(const pt_device_memory *memory, const void *shadow, void **address);

/* For pt_device_memory: registers all other profile variables with HIP, and looks them up. */
void pt_list_registered_variables(pt_device_memory *memory, void *context);

#endif
