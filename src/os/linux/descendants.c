/* Orphans become this process's children. */
#include "os/system/processes.h"

#include <stddef.h>
#include <sys/prctl.h>
#include <sys/wait.h>

void pt_watch_descendants(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

bool pt_has_descendants(void) {
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0;
}
