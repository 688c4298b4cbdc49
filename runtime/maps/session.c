#include "session.h"

#include "table.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

unsigned pt_options;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char folder[PATH_MAX];
static enum { UNOPENED, RECORDING, FORKED, STOPPED } state;

static void before_fork(void) { pthread_mutex_lock(&lock); }

/* Most children only call exec, so a child gets its own record when it first needs one. */
static void after_fork_in_child(void) {
    if (state == RECORDING)
        state = FORKED;
    pt_unlock();
}

static void read_settings(void) {
    const char *path = secure_getenv(PT_MAPS_FOLDER_VARIABLE);
    const char *options = secure_getenv(PT_MAPS_OPTIONS_VARIABLE);
    if (!path || !options || strlen(path) >= sizeof folder)
        return;
    int saved_errno = errno;
    if (pthread_atfork(before_fork, pt_unlock, after_fork_in_child) == 0) {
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
    bool locked = pthread_mutex_trylock(&lock) == 0;
    if (state == RECORDING) {
        __atomic_fetch_or(&pt_record->flags, PT_MAPS_EXITED, __ATOMIC_RELAXED);
        if (locked)
            pt_table_exit();
    }
    if (locked)
        pt_unlock();
}

__attribute__((cold)) static bool start_recording(void) {
    if (state == UNOPENED) {
        state = pt_session_wanted() && pt_record_open(folder, pt_now()) ? RECORDING : STOPPED;
    } else if (state == FORKED) {
        state = pt_record_separate(folder, pt_now()) ? RECORDING : STOPPED;
        if (state == RECORDING)
            pt_table_inherit();
    }
    return state == RECORDING;
}

bool pt_lock(void) {
    pthread_mutex_lock(&lock);
    if (state == RECORDING || start_recording())
        return true;
    pt_unlock();
    return false;
}

void pt_unlock(void) { pthread_mutex_unlock(&lock); }

void pt_session_flag(uint32_t flag) {
    if (pt_lock()) {
        pt_record->flags |= flag;
        pt_unlock();
    }
}

void *pt_needed(void *resource) {
    if (!resource) {
        pt_record->flags |= PT_MAPS_INCOMPLETE;
        state = STOPPED;
    }
    return resource;
}

void *pt_resize(void *memory, size_t size) {
    int saved_errno = errno;
    void *resized = realloc(memory, size);
    errno = saved_errno;
    return resized;
}

void *pt_new(size_t size) {
    void *memory = pt_needed(pt_resize(NULL, size));
    return memory ? memset(memory, 0, size) : NULL;
}
