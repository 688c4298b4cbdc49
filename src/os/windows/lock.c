/* MinGW has POSIX threads too, but they are slower, and a wait on them was seen never to end. */
#include "os/system/lock.h"

#include "os/system/machine.h"

#include <process.h>
#include <windows.h>

void pt_mutex_lock(pt_mutex *mutex) { AcquireSRWLockExclusive((PSRWLOCK)mutex); }

void pt_mutex_unlock(pt_mutex *mutex) { ReleaseSRWLockExclusive((PSRWLOCK)mutex); }

void pt_mutex_destroy(pt_mutex *mutex) { (void)mutex; }

void pt_wake_all(pt_wakeup *wakeup) { WakeAllConditionVariable((PCONDITION_VARIABLE)wakeup); }

void pt_wait(pt_wakeup *wakeup, pt_mutex *mutex) {
    SleepConditionVariableSRW((PCONDITION_VARIABLE)wakeup, (PSRWLOCK)mutex, INFINITE, 0);
}

pt_thread_id pt_this_thread(void) { return GetCurrentThreadId(); }

bool pt_is_this_thread(pt_thread_id id) { return id == GetCurrentThreadId(); }

static unsigned __stdcall run(void *argument) {
    const pt_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

/* The program's header gives each thread its stack's size. */
bool pt_create_thread(pt_thread *thread) {
    return (thread->id = _beginthreadex(NULL, 0, run, thread, 0, NULL)) != 0;
}

void pt_await_thread(const pt_thread *thread) {
    WaitForSingleObject((HANDLE)thread->id, INFINITE);
    pt_detach_thread(thread);
}

void pt_detach_thread(const pt_thread *thread) { CloseHandle((HANDLE)thread->id); }

void pt_yield(void) { SwitchToThread(); }

int pt_current_processor(void) { return -1; }

unsigned pt_usable_processors(void) {
    DWORD_PTR own = 0, all = 0;
    return GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own != all
               ? (unsigned)__builtin_popcountll(own)
               : pt_online_processors();
}
