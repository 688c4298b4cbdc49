/*
 * Growable arrays. Zero-initialise one to start:
 *
 *     PT_VECTOR(int) numbers = {0};
 *     PT_TRY_ALLOC(PT_PUSH(&numbers, 7));
 *     PT_VECTOR_FREE(&numbers);
 *
 * The macros evaluate their vector argument more than once.
 */
#ifndef PT_BASE_VECTOR_H
#define PT_BASE_VECTOR_H

#include "base/bytes.h"

#define PT_VECTOR(type)                                                                            \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `total` items. False if out of memory. */
#define PT_RESERVE(vector, total)                                                                  \
    (((vector)->items && (total) <= (vector)->capacity) ||                                         \
     pt_vector_grow((void *)&(vector)->items, &(vector)->capacity, (total),                        \
                    sizeof(__typeof__(*(vector)->items))))

/* Appends one item, which may be a compound literal. False if out of memory. */
#define PT_PUSH(vector, ...)                                                                       \
    (PT_RESERVE(vector, (vector)->count + 1) &&                                                    \
     ((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count++, true))

#define PT_VECTOR_FREE(vector)                                                                     \
    (free((void *)(vector)->items), (vector)->items = NULL,                                        \
     (vector)->count = (vector)->capacity = 0)

/* Keeps equal items in order. */
#define PT_SORT(vector, compare)                                                                   \
    pt_qsort((void *)(vector)->items, (vector)->count, sizeof(__typeof__(*(vector)->items)),       \
             compare)

typedef PT_VECTOR(const char *) pt_words;

/* For `PT_SCOPED(pt_vector_release) PT_VECTOR(T) variable`: the items are the first member. */
static inline void pt_vector_release(void *vector) { pt_free_pointer(vector); }

bool pt_vector_grow(void *items_variable, size_t *capacity, size_t total, size_t item_size);

#endif
