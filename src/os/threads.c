/*
 * A small job is a dozen loops of less than a millisecond each. In a virtual machine, starting a
 * thread or waking one takes a good part of that, because an idle processor has to be scheduled by
 * the host. So in the programs a thread that has finished its call polls briefly for the next one
 * before it ends, and a thread that waits for another polls before it sleeps.
 */
#include "os/threads.h"

#include "os/system/machine.h"

enum { POLLING_NANOSECONDS = 1000000, JOINING_NANOSECONDS = 300000, MOST_LINGERING = 64 };

/* A lingering thread takes a free slot, and marks it as waiting until a call is put there. */
static _Atomic(pt_thread_call *) slots[MOST_LINGERING];
static atomic_int polling_processors[MOST_LINGERING];
static pt_thread_call waiting;
static atomic_uint lingering_count; /* with those that are in a call */
static bool may_linger;

/* For those who have stopped polling for the end of a call. */
static pt_mutex sleep_lock = PT_MUTEX_INITIALIZER;
static pt_wakeup call_ended = PT_WAKEUP_INITIALIZER;
static atomic_uint sleeper_count;

void pt_let_threads_linger(void) { may_linger = true; }

void pt_wait_for_lingering_threads(void) {
    while (lingering_count)
        pt_yield();
}

/* Yields to other work, and says whether it is still worth polling. */
static bool poll_until(int64_t deadline) {
    pt_yield();
    return pt_nanoseconds_now() < deadline;
}

static bool change_slot(size_t slot, pt_thread_call *from, pt_thread_call *to) {
    return atomic_compare_exchange_strong(&slots[slot], &from, to);
}

static void report(pt_thread_call *finished) {
    finished->is_done = true;
    if (!sleeper_count)
        return;
    pt_mutex_lock(&sleep_lock);
    pt_wake_all(&call_ended);
    pt_mutex_unlock(&sleep_lock);
}

static void sleep_until_done(const pt_thread_call *call) {
    pt_mutex_lock(&sleep_lock);
    sleeper_count++;
    while (!call->is_done)
        pt_wait(&call_ended, &sleep_lock);
    sleeper_count--;
    pt_mutex_unlock(&sleep_lock);
}

/* Reports `finished`, and returns the thread's next call, or NULL if none comes in time. */
static pt_thread_call *linger(pt_thread_call *finished) {
    size_t slot = 0;
    while (slot < MOST_LINGERING && !change_slot(slot, NULL, &waiting))
        slot++;
    if (slot < MOST_LINGERING)
        polling_processors[slot] = pt_current_processor();
    report(finished); /* only now, so that the caller's next loop finds this thread */
    if (slot == MOST_LINGERING)
        return NULL;
    for (int64_t deadline = pt_nanoseconds_now() + POLLING_NANOSECONDS;
         slots[slot] == &waiting && poll_until(deadline);)
        polling_processors[slot] = pt_current_processor();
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

bool pt_thread_start(pt_thread_call *call) {
    call->thread = (pt_thread){.run = run_calls, .argument = call};
    call->lingers = may_linger;
    if (!call->lingers)
        return pt_create_thread(&call->thread);
    /* A thread on this processor would only take turns with the caller. */
    int here = pt_current_processor();
    for (size_t slot = 0; slot < MOST_LINGERING; slot++)
        if (slots[slot] == &waiting && (here < 0 || polling_processors[slot] != here) &&
            change_slot(slot, &waiting, call))
            return true;
    lingering_count++;
    bool started = pt_create_thread(&call->thread);
    if (started)
        pt_detach_thread(&call->thread);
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
        pt_await_thread(&call->thread);
        return;
    }
    if (withdraw(call))
        return;
    /* Yielding here would give a busy machine's other programs a whole time slice. */
    for (int64_t deadline = pt_nanoseconds_now() + JOINING_NANOSECONDS; !call->is_done;)
        if (pt_nanoseconds_now() >= deadline)
            sleep_until_done(call);
}
