/* Locks and threads. Every toolchain that builds the tools has POSIX threads, MinGW too. */
#ifndef PT_OS_SYSTEM_LOCK_H
#define PT_OS_SYSTEM_LOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Unlike other structs, these are not valid when zeroed. */
typedef pthread_mutex_t pt_mutex;
typedef pthread_cond_t pt_wakeup;
#define PT_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define PT_WAKEUP_INITIALIZER PTHREAD_COND_INITIALIZER

static inline void pt_mutex_lock(pt_mutex *mutex) { pthread_mutex_lock(mutex); }
static inline void pt_mutex_unlock(pt_mutex *mutex) { pthread_mutex_unlock(mutex); }
static inline void pt_mutex_destroy(pt_mutex *mutex) { pthread_mutex_destroy(mutex); }
static inline void pt_wake_all(pt_wakeup *wakeup) { pthread_cond_broadcast(wakeup); }

/* Gives `mutex` up meanwhile. It may return early, so test the condition again. */
static inline void pt_wait(pt_wakeup *wakeup, pt_mutex *mutex) { pthread_cond_wait(wakeup, mutex); }

typedef pthread_t pt_thread_id;

static inline pt_thread_id pt_this_thread(void) { return pthread_self(); }
static inline bool pt_is_this_thread(pt_thread_id id) { return pthread_equal(id, pthread_self()); }

/* Set the first two fields, and keep it in place until `run` has begun. */
typedef struct {
    void *(*run)(void *argument);
    void *argument;
    pt_thread_id id;
    uint64_t processors[16]; /* where it may run */
} pt_thread;

bool pt_create_thread(pt_thread *thread);

/* The number of the processor that runs the caller, or -1 if the system does not tell. */
int pt_current_processor(void);

#endif
