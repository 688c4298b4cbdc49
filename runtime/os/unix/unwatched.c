/* Where the host cannot be watched, its forks need no care either. */
#include "os/unix/host_state.h"

#include "os/unwatched.c" // NOLINT(bugprone-suspicious-include)

void pt_watch_before_fork(pt_host *host) { (void)host; }
void pt_watch_in_parent(void) {}
void pt_watch_in_child(pt_host *host) { (void)host; }

#ifndef PT_HAS_HOOKS
void pt_leave_resident(pt_host *host) { (void)host; }

__attribute__((visibility("hidden"))) void
pt_call_on_stack(pt_host *host, const void *context, pt_locked_function *function, uint8_t *top) {
    (void)top;
    function(host, context);
}
#endif
