/* The runtime's lock, and how the copies of the runtime in a process find each other. */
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

pt_host *pt_os_attach(const pt_host_events *events, pt_process *process, bool is_program) {
    (void)is_program;
    pt_own_host.events = events;
    pt_own_host.process = process;
    pt_catch_faults(&pt_own_host);
    return &pt_own_host;
}

void pt_os_detach(pt_host *host) {
    (void)host;
    pt_stop_catching_faults();
}

/* Windows refuses what a sandbox forbids, and does not kill for it. */
bool pt_os_is_sandboxed(pt_host *host) {
    (void)host;
    return false;
}

bool pt_os_may_report(pt_host *host) { return !pt_os_is_sandboxed(host); }

/* Each module has one in a section of its own. An export would change what a DLL offers. */
#define SIGNPOST_SECTION ".ptally"
enum { STATE_VERSION = 1 }; /* of pt_host, and of all in hosted/session/state.h */

typedef struct {
    uint64_t version;
    pt_process *(*own_process)(void);
    pt_host *host;
} signpost;

__attribute__((used, section(SIGNPOST_SECTION))) static const volatile signpost own_signpost = {
    STATE_VERSION, pt_own_process, &pt_own_host};

static const signpost *programs_signpost(void) {
    const signpost *found = pt_find_section(GetModuleHandleW(NULL), SIGNPOST_SECTION);
    return found && found->version == own_signpost.version ? found : NULL;
}

pt_process *pt_os_process_of_program(void) {
    const signpost *found = programs_signpost();
    return found ? found->own_process() : NULL;
}

pt_host *pt_host_in_use(void) {
    const signpost *found = programs_signpost();
    return found ? found->host : &pt_own_host;
}
