/* Each format of binary has its own way to lead the host's calls to the hooks. */
#ifndef PT_OS_POSIX_HOOKS_H
#define PT_OS_POSIX_HOOKS_H

#include "os/unix/hooks/guard.h"

/* Hooks are for good, so the list is too. */
struct pt_watch {
    pt_hook_list hooks;
};

/*
 * Does so for the binaries that are there and those that come later. False, with nothing changed,
 * if this module may be unloaded, or sigaction and pthread_sigmask are not a library's.
 */
PT_INTERNAL bool pt_lead_to_hooks(pt_hook_list *hooks);

#endif
