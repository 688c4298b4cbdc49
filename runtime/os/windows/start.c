/*
 * The start and end of a module. The loader calls a module's TLS callbacks before its entry point,
 * whether it is coming or going, and the program's last of all when the process ends in any way
 * short of TerminateProcess. All of this runs under the loader's lock, so it waits for no thread.
 */
#include "os/windows/windows.h"

int atexit(void (*function)(void));

PT_LOCAL bool pt_is_in_loader;

static bool has_exit_handler;

/* Other threads have been killed. One that held the lock left work half done, and counts safe. */
static bool lock_is_orphaned(void) {
    SRWLOCK *lock = &pt_host_in_use()->lock;
    if (!TryAcquireSRWLockExclusive(lock))
        return true;
    ReleaseSRWLockExclusive(lock);
    return false;
}

static bool process_is_ending(void) {
    void *ask = GetProcAddress(GetModuleHandleW(u"ntdll.dll"), "RtlDllShutdownInProgress");
    return ask && ((uint8_t (*)(void))ask)();
}

/* Later libraries may call back at the end, so a program with the runtime finishes them all. */
static void end_library(void) {
    if (!process_is_ending()) {
        pt_on_unload(PT_UNLOADING);
        pt_stop_catching_faults();
    } else if (!lock_is_orphaned()) {
        pt_on_end_of_stdio();
        if (pt_host_in_use() == &pt_own_host)
            pt_on_unload(PT_EXITING);
    }
}

static void end_program(void) {
    if (!lock_is_orphaned() && pt_on_unload(PT_EXITING))
        pt_on_exit();
}

static void call_in_loader(void (*function)(void)) {
    DWORD error = GetLastError();
    pt_is_in_loader = true;
    function();
    pt_is_in_loader = false;
    SetLastError(error);
}

static void on_loader_event(void *module, DWORD reason, void *unused) {
    (void)module, (void)unused;
    if (reason == DLL_PROCESS_ATTACH)
        call_in_loader(pt_on_load);
    else if (reason == DLL_PROCESS_DETACH && pt_is_in_program())
        call_in_loader(end_program);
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

/* The C library lists the callbacks in _tls_used, which the link takes only if it is referred to. */
extern const char _tls_used;
__attribute__((used)) static const char *const tls_directory = &_tls_used;

__attribute__((used, section(".CRT$XLAB"))) static void (*const loader_callback)(
    void *, DWORD, void *) = on_loader_event;
__attribute__((used, section(".CRT$XCAB"))) static void (*const initialiser)(void) =
    before_constructors;
