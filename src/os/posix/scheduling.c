#include "os/system/lock.h"
#include "os/system/machine.h"

bool pt_create_thread(pt_thread *thread) {
    enum { STACK_SIZE = 8 << 20 }; /* as on Linux; macOS would give half a megabyte */
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(&thread->id, &attributes, thread->run, thread->argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

int pt_current_processor(void) { return -1; }

unsigned pt_usable_processors(void) { return pt_online_processors(); }
