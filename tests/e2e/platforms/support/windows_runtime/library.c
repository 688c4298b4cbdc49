/* Calls back once more as it goes, if its host has ever entered it. */
#include "system.h"

static void (*callback)(void);

void in_library_destructor(void) {
    if (callback)
        callback();
}

__attribute__((constructor)) void in_library_constructor(void) { atexit(in_library_destructor); }

EXPORT void enter_library(void (*function)(void)) { callback = function; }
