#include "support/state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

unsigned pt_options;
pt_recording_state pt_state;

void *pt_needed(void *resource) {
    if (!resource) {
        pt_record->flags |= PT_MAPS_INCOMPLETE;
        pt_state = PT_STOPPED;
    }
    return resource;
}

void *pt_resize(void *memory, size_t size) {
    int saved_errno = errno;
    void *resized = realloc(memory, size);
    errno = saved_errno;
    return resized;
}

PT_COLD void *pt_new(size_t size) {
    void *memory = pt_needed(pt_resize(NULL, size));
    return memory ? memset(memory, 0, size) : NULL;
}
