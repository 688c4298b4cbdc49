/*
 * Reads the current device's memory. HSA comes first: it knows whole code objects, and leaves HIP's
 * streams and last error alone. hipMemcpy knows only the variables that it has been asked about,
 * and may crash on any other address. A section spans many variables, so without HSA it takes one
 * hipMemcpy if HIP vouches for all of it, and otherwise one for each variable.
 */
#ifndef PT_HIP_MEMORY_H
#define PT_HIP_MEMORY_H

#include "device/hip/array.h"
#include "device/hip/library.h"
#include "format/offload.h"

typedef struct pt_device_memory pt_device_memory;
struct pt_device_memory {
    const pt_hip_library *hip;
    int device;
    char target[PT_HIP_TARGET_SIZE];
    hipStream_t stream; /* for HIP's copies, once there is one */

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

/* Frees what the reads have needed. The next one lists the variables afresh. */
void pt_end_reading(pt_device_memory *memory);

#endif
