#include "model/session.h"

#include "model/table.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_bool locked;
static char folder[PATH_MAX];

static bool try_lock(void) {
    return !atomic_exchange_explicit(&locked, true, memory_order_acquire);
}

/* Sleeps through the raw system call, which is not a cancellation point. */
PT_COLD static void wait_for_lock(void) {
    enum { SPINS = 2000, NAP_NANOSECONDS = 20000 };
    int saved_errno = errno;
    for (int spins = 0; atomic_load_explicit(&locked, memory_order_relaxed) || !try_lock();) {
        if (spins < SPINS)
            spins++;
        else
            syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0,
                    &(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    errno = saved_errno;
}

/* A construct takes the lock ten times, for nanoseconds each: a mutex would double the cost. */
static void take_lock(void) {
    if (__libc_single_threaded)
        atomic_store_explicit(&locked, true, memory_order_relaxed);
    else if (!try_lock())
        wait_for_lock();
}

/* Most children only call exec, so a child gets its own record when it first needs one. */
static void after_fork_in_child(void) {
    if (pt_state == PT_RECORDING)
        pt_state = PT_FORKED;
    pt_unlock();
}

static void read_settings(void) {
    const char *path = secure_getenv(PT_MAPS_FOLDER_VARIABLE);
    const char *options = secure_getenv(PT_MAPS_OPTIONS_VARIABLE);
    if (!path || !options || strlen(path) >= sizeof folder)
        return;
    int saved_errno = errno;
    if (pthread_atfork(take_lock, pt_unlock, after_fork_in_child) == 0) {
        pt_options = (unsigned)strtoul(options, NULL, 10);
        memcpy(folder, path, strlen(path) + 1);
    }
    errno = saved_errno;
}

bool pt_session_wanted(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return folder[0];
}

/* Before the program can change its environment. Other libraries' constructors may ask earlier. */
__attribute__((constructor)) static void start(void) { pt_session_wanted(); }

/* Later destructors may still release mappings, so recording goes on. */
__attribute__((destructor)) static void finish(void) {
    /* A signal handler may have called exit while this very thread held the lock. */
    bool held = try_lock();
    if (pt_state == PT_RECORDING) {
        __atomic_fetch_or(&pt_record->flags, PT_MAPS_EXITED, __ATOMIC_RELAXED);
        if (held)
            pt_table_exit();
    }
    if (held)
        pt_unlock();
}

PT_COLD static bool start_recording(void) {
    if (pt_state == PT_UNOPENED) {
        pt_state =
            pt_session_wanted() && pt_record_open(folder, pt_now()) ? PT_RECORDING : PT_STOPPED;
    } else if (pt_state == PT_FORKED) {
        pt_state = pt_record_separate(folder, pt_now()) ? PT_RECORDING : PT_STOPPED;
        if (pt_state == PT_RECORDING)
            pt_table_inherit();
    }
    return pt_state == PT_RECORDING;
}

bool pt_lock(void) {
    take_lock();
    if (pt_state == PT_RECORDING || start_recording())
        return true;
    pt_unlock();
    return false;
}

void pt_unlock(void) { atomic_store_explicit(&locked, false, memory_order_release); }

PT_COLD void pt_session_flag(uint32_t flag) {
    if (pt_lock()) {
        pt_record->flags |= flag;
        pt_unlock();
    }
}
