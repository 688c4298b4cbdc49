#ifndef PT_HIP_ARRAY_H
#define PT_HIP_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for one more item in a growing array. False, with no change, if out of memory. */
static inline bool pt_make_room(void *array_variable, size_t count, size_t *capacity,
                                size_t item_size) {
    if (count < *capacity)
        return true;
    void *array;
    memcpy((void *)&array, array_variable, sizeof array);
    size_t larger = 2 * count + 16;
    void *grown = realloc(array, larger * item_size);
    if (!grown)
        return false;
    memcpy(array_variable, (const void *)&grown, sizeof grown);
    *capacity = larger;
    return true;
}

#endif
