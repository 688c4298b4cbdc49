/* Locks and threads. */
#ifndef PT_OS_SYSTEM_LOCK_H
#define PT_OS_SYSTEM_LOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Unlike other structs, a mutex and a wakeup are not valid when zeroed. */
#ifdef _WIN32
typedef struct {
    void *state;
} pt_mutex, pt_wakeup;
typedef uintptr_t pt_thread_id;
#define PT_MUTEX_INITIALIZER {0}
#define PT_WAKEUP_INITIALIZER {0}
#else
#include <pthread.h>
typedef pthread_mutex_t pt_mutex;
typedef pthread_cond_t pt_wakeup;
typedef pthread_t pt_thread_id;
#define PT_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define PT_WAKEUP_INITIALIZER PTHREAD_COND_INITIALIZER
#endif

void pt_mutex_lock(pt_mutex *mutex);
void pt_mutex_unlock(pt_mutex *mutex);
void pt_mutex_destroy(pt_mutex *mutex);
void pt_wake_all(pt_wakeup *wakeup);

/* Gives `mutex` up meanwhile. It may return early, so test the condition again. */
void pt_wait(pt_wakeup *wakeup, pt_mutex *mutex);

pt_thread_id pt_this_thread(void);
bool pt_is_this_thread(pt_thread_id id);

/* Set the first two fields, and keep it in place until `run` has begun. */
typedef struct {
    void *(*run)(void *argument);
    void *argument;
    pt_thread_id id;         /* on Windows, a handle */
    uint64_t processors[16]; /* where it may run */
} pt_thread;

/* Follow it with one of the next two. */
bool pt_create_thread(pt_thread *thread);
void pt_await_thread(const pt_thread *thread);
void pt_detach_thread(const pt_thread *thread);

/* Lets other threads have the processor. */
void pt_yield(void);

/* The number of the processor that runs the caller, or -1 if the system does not tell. */
int pt_current_processor(void);

#endif
