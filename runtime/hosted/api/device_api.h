/* What the host halves of GPU and offload support need from the runtime. Any thread may call. */
#ifndef PT_HOSTED_API_DEVICE_API_H
#define PT_HOSTED_API_DEVICE_API_H

#include "core/module.h"

/*
 * Adds counts to FOLDER/TARGET.NAME, where the host's profile is FOLDER/NAME. Modules that are in
 * the file already are summed, and the others appended. Without %m, the first call of a process
 * replaces an earlier run's file. Returns 0, or an errno value after printing why.
 */
int pt_save_device_profiles(const pt_module *modules, size_t module_count, const char *target);

/* Prints "proftally: " and one line on standard error. Keeps errno and raises no signal.
 * The format may have %s, %d and %u. */
__attribute__((format(printf, 1, 2))) void pt_runtime_warn(const char *format, ...);

#endif
