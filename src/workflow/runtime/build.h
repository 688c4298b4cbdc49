/* Builds the runtime for a target on first use, from the installed sources. */
#ifndef PT_WORKFLOW_RUNTIME_BUILD_H
#define PT_WORKFLOW_RUNTIME_BUILD_H

#include "workflow/runtime/target.h"

/*
 * The archive that is installed for the target, or else one in the user's cache. Any number of
 * processes may ask at once: one builds, and the others wait for it.
 */
pt_error *pt_provide_runtime(const pt_target *target, pt_arena *arena, const char **archive);

#endif
