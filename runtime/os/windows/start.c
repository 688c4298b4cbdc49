/*
 * The start and end of a module. The loader calls a module's TLS callbacks before its entry point,
 * whether it is coming or going, and the program's last of all when the process ends in any way
 * short of TerminateProcess. All of this runs under the loader's lock, so it waits for no thread.
 */
#include "os/windows/windows.h"

int atexit(void (*function)(void));

__attribute__((used, section(SIGNPOST_SECTION))) static const pt_signpost own_signpost = {
    STATE_VERSION, pt_own_process, &pt_own_host};

static bool has_exit_handler;

/* Other threads have been killed. One that held the lock left work half done, and counts safe. */
static bool lock_is_orphaned(void) {
    SRWLOCK *lock = &pt_host_in_use()->lock;
    if (!TryAcquireSRWLockExclusive(lock))
        return true;
    ReleaseSRWLockExclusive(lock);
    return false;
}

static void *find_in_ntdll(const char *name) {
    return GetProcAddress(GetModuleHandleW(u"ntdll.dll"), name);
}

/* Found at the start, since finding takes the loader's lock, which an ending thread may not. */
static uint8_t (*is_shutdown_in_progress)(void);

static bool process_is_ending(void) { return is_shutdown_in_progress && is_shutdown_in_progress(); }

static void call_in_loader(void (*function)(void)) {
    DWORD error = GetLastError();
    pt_is_in_loader = true;
    function();
    pt_is_in_loader = false;
    SetLastError(error);
}

static void finish_all(void) {
    if (!lock_is_orphaned() && pt_on_unload(PT_EXITING))
        pt_on_exit();
}

static void end_program(void) { call_in_loader(finish_all); }

/*
 * Wine does not tell the program's TLS callbacks of the end. It does free the fiber-local values of
 * the thread that ends the process, before the libraries go. The last of them then has the task.
 */
static DWORD fiber_slot;

static void end_program_if_last(void *host) {
    const pt_host *shared = host;
    if (shared->end_program && !shared->library_count && process_is_ending())
        shared->end_program();
}

static void begin_thread(void) {
    if (pt_own_host.end_program)
        FlsSetValue(fiber_slot, &pt_own_host);
}

static void begin_module(void) {
    is_shutdown_in_progress = (uint8_t (*)(void))find_in_ntdll("RtlDllShutdownInProgress");
    pt_on_load();
    if (!pt_is_in_program()) {
        pt_host_in_use()->library_count++;
    } else if (find_in_ntdll("wine_get_version")) {
        pt_own_host.end_program = end_program;
        fiber_slot = FlsAlloc(end_program_if_last);
        begin_thread();
    }
}

/* Later libraries may call back at the end, so a program with the runtime finishes them all. */
static void end_library(void) {
    pt_host *host = pt_host_in_use();
    if (!process_is_ending()) {
        pt_on_unload(PT_UNLOADING);
        pt_stop_catching_faults();
    } else if (!lock_is_orphaned()) {
        pt_on_end_of_stdio();
        if (host == &pt_own_host)
            pt_on_unload(PT_EXITING);
    }
    host->library_count--;
    end_program_if_last(host);
}

static void on_loader_event(void *module, DWORD reason, void *unused) {
    (void)module, (void)unused;
    if (reason == DLL_PROCESS_ATTACH)
        call_in_loader(begin_module);
    else if (reason == DLL_THREAD_ATTACH)
        begin_thread();
    else if (reason == DLL_PROCESS_DETACH && pt_is_in_program())
        end_program();
    else if (reason == DLL_PROCESS_DETACH && !has_exit_handler)
        call_in_loader(end_library);
}

/* A library's destructors and exit handlers run in its entry point. */
static void after_destructors(void) {
    if (pt_is_in_program())
        pt_on_end_of_stdio();
    else
        call_in_loader(end_library);
}

/* The first handler to be added is the last to run. */
static void before_constructors(void) { has_exit_handler = atexit(after_destructors) == 0; }

/* The C library lists the callbacks in _tls_used, which the link takes only if it is referred to.
 */
extern const char _tls_used;
__attribute__((used)) static const char *const tls_directory = &_tls_used;

__attribute__((used, section(".CRT$XLAB"))) static void (*const loader_callback)(
    void *, DWORD, void *) = on_loader_event;
__attribute__((used,
               section(".CRT$XCAB"))) static void (*const initialiser)(void) = before_constructors;
