/* Which device numbers exist. Nothing here needs the session's lock. */
#ifndef PT_OMP_PROFILER_DEVICES_H
#define PT_OMP_PROFILER_DEVICES_H

#include <stdbool.h>
#include <stdint.h>

/* Whether `number` is a device that work can go to. Readies it, as using it would. */
bool pt_ready_device(int64_t number);

/* Whether OMP_TARGET_OFFLOAD keeps constructs on the host, though there are devices. */
bool pt_offloading_is_disabled(void);

/* The release of LLVM that libomptarget is from. Valid once a device is ready. */
extern _Atomic unsigned pt_runtime_release;

/* Notes that OMPT has announced a device. `type` may be NULL. */
void pt_device_started(int number, const char *type);

/* Whether it has; false for the host's number. */
bool pt_is_started_device(int number);

/* Call it after a library has registered its images, which may bring new devices. */
void pt_devices_changed(void);

/* Whether libomptarget has been heard from through OMPT, and noting that it has. */
bool pt_tool_is_connected(void);
void pt_tool_has_connected(void);

#endif
