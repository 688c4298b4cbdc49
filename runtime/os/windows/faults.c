/*
 * Two faults are the runtime's to deal with. Replacing pages takes two calls, and a thread that
 * counts between them finds nothing there. And a mapped file's disk or server can go away.
 */
#include "os/windows/windows.h"

#include <stdatomic.h>

static void *registration;
static atomic_uint gap_edges; /* odd during a gap */

/* The gap may have closed since the fault, so what matters is that the page is there now. */
static bool is_back_after_gap(const void *address) {
    for (unsigned seen, attempt = 0; (seen = gap_edges) != 0; attempt++) {
        MEMORY_BASIC_INFORMATION region = {0};
        VirtualQuery(address, &region, sizeof region);
        if (seen % 2 == 0 && seen == gap_edges)
            return region.State == MEM_COMMIT && region.Protect == PAGE_READWRITE;
        Sleep(attempt >= 8);
    }
    return false;
}

static bool survives_loss(uintptr_t address) {
    pt_host *host = &pt_own_host;
    if (!host->events)
        return false;
    if (host->lock_holder == GetCurrentThreadId()) /* the runtime itself has touched the file */
        return host->events->fault(host->process, address);
    pt_visit visit = pt_os_enter(host);
    bool survives = host->events->fault(host->process, address);
    pt_os_leave(&visit);
    return survives;
}

static long on_exception(EXCEPTION_POINTERS *pointers) {
    const EXCEPTION_RECORD *record = pointers->ExceptionRecord;
    DWORD code = record->ExceptionCode;
    if ((code != EXCEPTION_ACCESS_VIOLATION && code != EXCEPTION_IN_PAGE_ERROR) ||
        record->NumberParameters < 2 || record->ExceptionInformation[0] == EXCEPTION_EXECUTE_FAULT)
        return EXCEPTION_CONTINUE_SEARCH;
    uintptr_t address = record->ExceptionInformation[1];
    DWORD error = GetLastError();
    bool is_ours = code == EXCEPTION_IN_PAGE_ERROR ? survives_loss(address)
                                                   : is_back_after_gap((const void *)address);
    SetLastError(error);
    return is_ours ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

/* Goes in front of the host's handlers, which may take any fault for a crash. */
static void catch_faults(void) {
    void *added = AddVectoredExceptionHandler(true, on_exception);
    if (!added)
        return;
    pt_stop_catching_faults();
    registration = added;
}

void pt_stop_catching_faults(void) {
    if (registration)
        RemoveVectoredExceptionHandler(registration);
    registration = NULL;
}

pt_host *pt_os_attach(const pt_host_events *events, pt_process *process, bool is_program) {
    (void)is_program;
    pt_own_host.events = events;
    pt_own_host.process = process;
    catch_faults();
    return &pt_own_host;
}

void pt_os_detach(pt_host *host) {
    (void)host;
    pt_stop_catching_faults();
}

void pt_begin_gap(void) {
    if (pt_is_in_loader)
        return;
    catch_faults();
    gap_edges++;
}

void pt_end_gap(void) { gap_edges += gap_edges % 2; }
