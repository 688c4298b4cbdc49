/*
 * A small job is a dozen loops of less than a millisecond each. In a virtual machine, starting a
 * thread or waking one takes a good part of that, because an idle processor has to be scheduled by
 * the host. So in the programs a thread that has finished its call polls briefly for the next one
 * before it ends, and a thread that waits for another polls before it sleeps.
 */
#include "os/threads.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

enum { POLLING_NANOSECONDS = 1000000, JOINING_NANOSECONDS = 300000, MOST_LINGERING = 64 };

/* A lingering thread takes a free slot, and marks it as waiting until a call is put there. */
static _Atomic(pt_thread_call *) slots[MOST_LINGERING];
static atomic_int polling_processors[MOST_LINGERING];
static pt_thread_call waiting;
static atomic_uint lingering_count; /* with those that are in a call */
static bool may_linger;

void pt_let_threads_linger(void) { may_linger = true; }

void pt_wait_for_lingering_threads(void) {
    while (lingering_count)
        sched_yield();
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Yields to other work, and says whether it is still worth polling. */
static bool poll_until(int64_t deadline) {
    sched_yield();
    return now() < deadline;
}

static bool change_slot(size_t slot, pt_thread_call *from, pt_thread_call *to) {
    return atomic_compare_exchange_strong(&slots[slot], &from, to);
}

/* Reports `finished`, and returns the thread's next call, or NULL if none comes in time. */
static pt_thread_call *linger(pt_thread_call *finished) {
    size_t slot = 0;
    while (slot < MOST_LINGERING && !change_slot(slot, NULL, &waiting))
        slot++;
    if (slot < MOST_LINGERING)
        polling_processors[slot] = sched_getcpu();
    sem_post(&finished->done); /* only now, so that the caller's next loop finds this thread */
    if (slot == MOST_LINGERING)
        return NULL;
    for (int64_t deadline = now() + POLLING_NANOSECONDS;
         slots[slot] == &waiting && poll_until(deadline);)
        polling_processors[slot] = sched_getcpu();
    pt_thread_call *next = atomic_exchange(&slots[slot], NULL);
    return next == &waiting ? NULL : next;
}

static void *run_calls(void *argument) {
    pt_thread_call *call = argument;
    bool lingers = call->lingers;
    do
        call->run(call->argument);
    while (lingers && (call = linger(call)));
    lingering_count -= lingers;
    return NULL;
}

static void *move_freely_and_run_calls(void *argument) {
    sched_setaffinity(0, sizeof(cpu_set_t), &((pt_thread_call *)argument)->processors);
    return run_calls(argument);
}

/*
 * Linux often queues a new thread behind its busy creator for milliseconds. So the thread starts on
 * another processor, and is then free to move.
 */
static bool create_thread(pt_thread_call *call, pthread_t *thread) {
    int here = sched_getcpu();
    pthread_attr_t attributes;
    if (here >= 0 && sched_getaffinity(0, sizeof call->processors, &call->processors) == 0 &&
        CPU_COUNT(&call->processors) > 1 && pthread_attr_init(&attributes) == 0) {
        cpu_set_t elsewhere = call->processors;
        CPU_CLR((size_t)here, &elsewhere);
        bool started =
            pthread_attr_setaffinity_np(&attributes, sizeof elsewhere, &elsewhere) == 0 &&
            pthread_create(thread, &attributes, move_freely_and_run_calls, call) == 0;
        pthread_attr_destroy(&attributes);
        if (started)
            return true;
    }
    return pthread_create(thread, NULL, run_calls, call) == 0;
}

bool pt_thread_start(pt_thread_call *call) {
    call->lingers = may_linger && sem_init(&call->done, 0, 0) == 0;
    if (!call->lingers)
        return create_thread(call, &call->thread);
    int here =
        sched_getcpu(); /* a thread on this processor would only take turns with the caller */
    for (size_t slot = 0; slot < MOST_LINGERING; slot++)
        if (slots[slot] == &waiting && polling_processors[slot] != here &&
            change_slot(slot, &waiting, call))
            return true;
    pthread_t thread;
    lingering_count++;
    bool started = create_thread(call, &thread);
    if (started)
        pthread_detach(thread);
    else
        lingering_count--;
    return started;
}

/* Takes back a call that its thread has not seen yet, because other programs have its processor. */
static bool withdraw(pt_thread_call *call) {
    for (size_t slot = 0; slot < MOST_LINGERING; slot++)
        if (slots[slot] == call)
            return change_slot(slot, call, &waiting);
    return false;
}

void pt_thread_join(pt_thread_call *call) {
    if (!call->lingers) {
        pthread_join(call->thread, NULL);
        return;
    }
    /* Yielding here would give a busy machine's other programs a whole time slice. */
    int64_t deadline = now() + JOINING_NANOSECONDS;
    for (bool is_over = withdraw(call); !is_over;)
        is_over = (now() < deadline ? sem_trywait(&call->done) : sem_wait(&call->done)) == 0;
    sem_destroy(&call->done);
}
