/*
 * POSIX has no list of descendants. So they inherit one end of a pipe, and the other end tells when
 * the last of them has gone. That misses one that closes descriptors which it does not know.
 */
#include "os/system/processes.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

static int watched_end = -1, inherited_end = -1;

void pt_watch_descendants(void) {
    enum { ABOVE_THE_SHELLS = 64 }; /* scripts reuse low numbers */
    int ends[2];
    if (inherited_end >= 0 || pipe(ends) != 0)
        return;
    if (watched_end >= 0)
        close(watched_end);
    watched_end = ends[0];
    fcntl(watched_end, F_SETFD, FD_CLOEXEC);
    inherited_end = fcntl(ends[1], F_DUPFD, ABOVE_THE_SHELLS);
    close(ends[1]);
}

bool pt_has_descendants(void) {
    if (inherited_end >= 0)
        close(inherited_end);
    inherited_end = -1;
    return poll(&(struct pollfd){.fd = watched_end, .events = POLLIN}, 1, 0) <= 0;
}
