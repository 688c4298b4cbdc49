/* Runs a user's command with the OpenMP profiler preloaded, and reports what that recorded. */
#ifndef PT_WORKFLOW_OFFLOAD_H
#define PT_WORKFLOW_OFFLOAD_H

#include "base/messenger.h"
#include "os/foreground.h"

enum { PT_OFFLOAD_AS_TEXT, PT_OFFLOAD_AS_JSON, PT_OFFLOAD_AS_HTML, PT_OFFLOAD_AS_TRACE };

typedef struct {
    int format;
    const char *output; /* NULL for standard error */
} pt_offload_settings;

pt_error *pt_profile_offloading(const char *const *command, const pt_offload_settings *settings,
                                const pt_messenger *messenger, pt_child_ending *ending);

#endif
