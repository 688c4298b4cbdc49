/*
 * Reads the current device's memory. hipMemcpy knows only the variables that it has been asked
 * about, and may crash on any other address. A section spans many variables, so the ways to read
 * one are, in order: hipMemcpy if HIP vouches for all of it; HSA, which knows the whole code
 * object; and last, one hipMemcpy per variable.
 */
#ifndef PT_HIP_MEMORY_H
#define PT_HIP_MEMORY_H

#include "device/hip/library.h"
#include "format/offload.h"

typedef struct pt_device_memory pt_device_memory;
struct pt_device_memory {
    const pt_hip_library *hip;
    int device;
    char architecture[PT_HIP_ARCHITECTURE_SIZE];

    /* Called at most once, if the last way is needed, to pt_add_variable all that there are. */
    void (*list_variables)(pt_device_memory *memory, void *context);
    void *context;

    pt_device_range *variables;
    size_t variable_count;
    size_t variable_capacity;
    bool listed;
    bool incomplete; /* a variable was lost for want of memory */
};

bool pt_read_device(pt_device_memory *memory, void *to, pt_device_range from);
void pt_add_variable(pt_device_memory *memory, const void *address, size_t size);

/* Frees the list of variables; the next read that needs one asks for it again. */
void pt_forget_variables(pt_device_memory *memory);

/* Makes room for one more item in a growing array. False, with no change, if out of memory. */
bool pt_make_room(void *array_variable, size_t count, size_t *capacity, size_t item_size);

#endif
