/* Where the host cannot be watched, counters stay atomic. */
#include "os/host.h"

#define REASON "private counters need Linux on an x86-64 processor"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

#if !defined(PT_HAS_HOOKS) && !defined(PT_PLAIN_POSIX)
const char *pt_os_watch(pt_host *host) { return REASON; }
#endif

void pt_os_stop_watching(pt_host *host) {}
bool pt_os_is_paused(const pt_host *host) { return false; }
void pt_os_request_tick(pt_host *host, uint64_t nanoseconds) {}
uint64_t pt_os_hazard_search_time(const pt_host *host) { return 0; }
uint64_t pt_os_rewriting_time(const pt_binary *binary) { return 0; }
unsigned pt_os_thread_limit(const pt_host *host) { return 0; }
bool pt_os_thread_is_live(pt_host *host, unsigned thread) { return false; }
uintptr_t pt_os_displacement(const pt_host *host, unsigned thread) { return 0; }
const char *pt_os_displace_thread(pt_host *host) { return REASON; }

const char *pt_os_find_hazard(pt_host *host, const pt_binary **culprit) { return REASON; }

const char *pt_os_find_updates(const pt_binary *binary, pt_range counters,
                               pt_incrementer *incrementer, pt_updates *updates) {
    return REASON;
}

pt_status pt_os_rewrite_updates(const pt_binary *binary, const pt_updates *updates, bool private) {
    return ENOTSUP;
}
// NOLINTEND(misc-unused-parameters)
