#include "device/hip/memory.h"

#include <stdlib.h>
#include <string.h>

void pt_add_variable(pt_device_memory *memory, const void *address, size_t size) {
    if (pt_make_room((void *)&memory->variables, memory->variable_count, &memory->variable_capacity,
                     sizeof *memory->variables))
        memory->variables[memory->variable_count++] =
            (pt_device_range){(uintptr_t)address, (uintptr_t)address + size};
    else
        memory->incomplete = true;
}

void pt_end_reading(pt_device_memory *memory) {
    if (memory->stream)
        memory->hip->hipStreamDestroy(memory->stream);
    memory->stream = NULL;
    free(memory->variables);
    memory->variables = NULL;
    memory->variable_count = memory->variable_capacity = 0;
    memory->listed = memory->incomplete = false;
}

/* On a stream of its own: hipMemcpy waits for the program's kernels, and spoils its captures. */
static bool copy_with_hip(pt_device_memory *memory, void *to, pt_device_range from) {
    const pt_hip_library *hip = memory->hip;
    const void *start = (const void *)(uintptr_t)from.start;
    size_t size = from.stop - from.start;
    if (!hip->hipMemcpyAsync || !hip->hipStreamSynchronize)
        return hip->hipMemcpy(to, start, size, PT_HIP_DEVICE_TO_HOST) == PT_HIP_SUCCESS;
    return (memory->stream || hip->hipStreamCreateWithFlags(&memory->stream, PT_HIP_NON_BLOCKING) ==
                                  PT_HIP_SUCCESS) &&
           hip->hipMemcpyAsync(to, start, size, PT_HIP_DEVICE_TO_HOST, memory->stream) ==
               PT_HIP_SUCCESS &&
           hip->hipStreamSynchronize(memory->stream) == PT_HIP_SUCCESS;
}

static bool hip_vouches_for(const pt_hip_library *hip, pt_device_range range) {
    void *base;
    size_t size;
    return !hip->hipMemGetAddressRange ||
           (hip->hipMemGetAddressRange(&base, &size, (void *)(uintptr_t)range.start) ==
                PT_HIP_SUCCESS &&
            range.stop <= (uintptr_t)base + size);
}

static int compare_starts(const void *a, const void *b) {
    const pt_device_range *left = a, *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

/* The first variable that ends after `address`. */
static size_t find_variable(const pt_device_memory *memory, pt_device_address address) {
    size_t low = 0, high = memory->variable_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (memory->variables[middle].stop <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool copy_by_variables(pt_device_memory *memory, uint8_t *to, pt_device_range from) {
    if (!memory->listed) {
        memory->listed = true;
        memory->list_variables(memory, memory->context);
        if (memory->variable_count)
            qsort(memory->variables, memory->variable_count, sizeof *memory->variables,
                  compare_starts);
    }
    /* Less than a counter may lie between two variables: that is padding. */
    enum { MOST_PADDING = 7 };
    memset(to, 0, from.stop - from.start);
    pt_device_address done = from.start;
    for (size_t i = find_variable(memory, done); done < from.stop; i++) {
        if (memory->incomplete || i == memory->variable_count)
            return false;
        pt_device_range piece = memory->variables[i];
        if (piece.stop <= done) /* listed twice */
            continue;
        if (piece.start < done || piece.start - done > MOST_PADDING || piece.stop > from.stop ||
            !copy_with_hip(memory, to + (piece.start - from.start), piece))
            return false;
        done = piece.stop;
    }
    return true;
}

bool pt_read_device(pt_device_memory *memory, void *to, pt_device_range from) {
    const pt_hip_library *hip = memory->hip;
    if (from.start == from.stop ||
        (hip->hsa_memory_copy && hip->hsa_memory_copy(to, (const void *)(uintptr_t)from.start,
                                                      from.stop - from.start) == PT_HSA_SUCCESS))
        return true;
    return (hip_vouches_for(hip, from) && copy_with_hip(memory, to, from)) ||
           copy_by_variables(memory, to, from);
}
