#include "base/vector.h"

#include "base/arena.h"

bool pt_vector_grow(void *items_variable, size_t *capacity, size_t total, size_t item_size) {
    size_t grown = PT_MAX(total, PT_MAX(*capacity * 2, (size_t)8));
    size_t size;
    if (__builtin_mul_overflow(grown, item_size, &size))
        return false;

    void *items;
    memcpy((void *)&items, items_variable, sizeof items);
    void *moved = items ? realloc(items, size) : pt_alloc_large(size);
    if (!moved)
        return false;
    memcpy(items_variable, (void *)&moved, sizeof moved);
    *capacity = grown;
    return true;
}
