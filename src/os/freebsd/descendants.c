/* Orphans become this process's children. */
#include "os/system/processes.h"

#include <stddef.h>
#include <sys/procctl.h>
#include <sys/wait.h>
#include <unistd.h>

void pt_watch_descendants(void) { procctl(P_PID, getpid(), PROC_REAP_ACQUIRE, NULL); }

bool pt_has_descendants(void) {
    struct procctl_reaper_status status;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    return procctl(P_PID, getpid(), PROC_REAP_STATUS, &status) != 0 || status.rs_descendants;
}
