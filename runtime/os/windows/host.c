/* The runtime's lock, and what the host allows. */
#include "os/windows/windows.h"

/* There are no signals. The host's last error is what must be put back. */
uint64_t pt_os_hold_write_signals(void) { return GetLastError(); }

void pt_os_restore_signals(uint64_t mask, pt_status result_of_writing) {
    (void)result_of_writing;
    SetLastError((DWORD)mask);
}

pt_visit pt_os_enter(pt_host *host) {
    pt_visit visit = {.host = host, .signal_mask = pt_os_hold_write_signals()};
    AcquireSRWLockExclusive(&host->lock);
    host->lock_holder = GetCurrentThreadId();
    return visit;
}

void pt_os_leave(const pt_visit *visit) {
    visit->host->lock_holder = 0;
    ReleaseSRWLockExclusive(&visit->host->lock);
    pt_os_restore_signals(visit->signal_mask, PT_OK);
}

PT_LOCAL pt_host pt_own_host;
PT_LOCAL bool pt_is_in_loader;

/* Windows refuses what a sandbox forbids, and does not kill for it. */
bool pt_os_is_sandboxed(pt_host *host) {
    (void)host;
    return false;
}

bool pt_os_may_report(pt_host *host) { return !pt_os_is_sandboxed(host); }

/* Neither MemorySanitizer nor ThreadSanitizer runs on Windows. */
void pt_os_note_written(void *bytes, size_t size) { (void)bytes, (void)size; }
void pt_os_ignore_races(bool ignores) { (void)ignores; }
