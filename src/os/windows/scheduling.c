#include "os/system/lock.h"
#include "os/system/machine.h"

#include <windows.h>

/* The program's header gives each thread its stack's size. */
bool pt_create_thread(pt_thread *thread) {
    return pthread_create(&thread->id, NULL, thread->run, thread->argument) == 0;
}

int pt_current_processor(void) { return -1; }

unsigned pt_usable_processors(void) {
    DWORD_PTR own = 0, all = 0;
    return GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own != all
               ? (unsigned)__builtin_popcountll(own)
               : pt_online_processors();
}
