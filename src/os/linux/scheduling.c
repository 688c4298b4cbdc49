#include "os/system/lock.h"
#include "os/system/machine.h"

#include <sched.h>
#include <string.h>

_Static_assert(sizeof(cpu_set_t) == sizeof((pt_thread *)0)->processors, "a set fits");

static void *move_freely_and_run(void *argument) {
    const pt_thread *thread = argument;
    cpu_set_t usable;
    memcpy(&usable, thread->processors, sizeof usable);
    sched_setaffinity(0, sizeof usable, &usable);
    return thread->run(thread->argument);
}

/*
 * Linux often queues a new thread behind its busy creator for milliseconds. So the thread starts on
 * another processor, and is then free to move.
 */
bool pt_create_thread(pt_thread *thread) {
    int here = sched_getcpu();
    cpu_set_t set;
    pthread_attr_t attributes;
    if (here >= 0 && sched_getaffinity(0, sizeof set, &set) == 0 && CPU_COUNT(&set) > 1 &&
        pthread_attr_init(&attributes) == 0) {
        memcpy(thread->processors, &set, sizeof set);
        CPU_CLR((size_t)here, &set);
        bool started = pthread_attr_setaffinity_np(&attributes, sizeof set, &set) == 0 &&
                       pthread_create(&thread->id, &attributes, move_freely_and_run, thread) == 0;
        pthread_attr_destroy(&attributes);
        if (started)
            return true;
    }
    return pthread_create(&thread->id, NULL, thread->run, thread->argument) == 0;
}

int pt_current_processor(void) { return sched_getcpu(); }

unsigned pt_usable_processors(void) {
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? (unsigned)CPU_COUNT(&usable) : 1;
}
