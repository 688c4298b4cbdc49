/* The threads that os/parallel.h runs its loops on. */
#ifndef PT_OS_THREADS_H
#define PT_OS_THREADS_H

#include "os/system/lock.h"

#include <stdatomic.h>

/* A call on another thread. Set the first two fields, and keep it in place until it is joined. */
typedef struct {
    void (*run)(void *argument);
    void *argument;

    pt_thread thread;
    bool lingers;
    atomic_bool is_done; /* if it lingers */
} pt_thread_call;

/* False if no thread could be had. */
bool pt_thread_start(pt_thread_call *call);

/* Waits for the call. One that has not begun yet may be dropped, so the caller must not need it. */
void pt_thread_join(pt_thread_call *call);

/*
 * For a program that owns its process: from now on a thread lingers for a moment after its call, in
 * case another follows. Call it before any thread starts.
 */
void pt_let_threads_linger(void);

/* Waits until no thread lingers, so that the caller's is the only one. */
void pt_wait_for_lingering_threads(void);

#endif
