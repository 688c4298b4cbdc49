/* Stable sorts that are several times faster than qsort on large arrays. False if out of memory. */
#ifndef PT_BASE_SORT_H
#define PT_BASE_SORT_H

#include "base/bytes.h"

typedef struct {
    uint64_t key;
    uint64_t value;
} pt_keyed;

/* In ascending order of `key`. */
bool pt_sort_keyed(pt_keyed *items, size_t count);

typedef pt_string pt_text_of(const void *context, uint64_t value);

/* In the order of pt_string_compare on each item's text. Overwrites the keys. */
bool pt_sort_by_text(pt_keyed *items, size_t count, pt_text_of *text_of, const void *context);

/*
 * Sorts only so far that at each of `cuts`, the items before that place are the ones that belong
 * there.
 */
bool pt_partition_by_text(pt_keyed *items, size_t count, const size_t *cuts, size_t cut_count,
                          pt_text_of *text_of, const void *context);

#endif
