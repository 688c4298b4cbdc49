/* How the copies of the runtime in a process find each other. */
#ifndef PT_OS_POSIX_MACOS_MODULES_H
#define PT_OS_POSIX_MACOS_MODULES_H

#include "os/host.h"

/* Each module has one, which no list of exports can hide. dyld fills it in before any code runs. */
typedef struct {
    pt_process *(*own_process)(void);
    void (*await_end)(void);
    bool (*on_unload)(pt_ending ending);
    pt_host *host;
} pt_entry_points;

/* A change to that, to pt_host or to pt_process needs a new name. */
#define PT_ENTRY_SECTION "__pt_entries_2"

/* NULL if the image that starts with this header does not have this runtime. */
PT_INTERNAL const pt_entry_points *pt_entry_points_of(const void *header);

#endif
