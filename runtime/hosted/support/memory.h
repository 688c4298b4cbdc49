/* Small helpers over ranges of memory. */
#ifndef PT_HOSTED_SUPPORT_MEMORY_H
#define PT_HOSTED_SUPPORT_MEMORY_H

#include "os/os.h"

#include <string.h>

/* Makes `range` at least `size` bytes. Keeps the contents, and may move them. */
static inline pt_status pt_make_room(pt_range *range, size_t size) {
    if (size <= range->size)
        return PT_OK;
    pt_range larger;
    PT_CHECK(pt_os_allocate(&larger, pt_whole_pages(2 * size)));
    if (range->size)
        memcpy(larger.begin, range->begin, range->size);
    pt_os_release(range);
    *range = larger;
    return PT_OK;
}

static inline pt_status pt_duplicate(pt_range *copy, pt_range from) {
    PT_CHECK(pt_os_allocate(copy, from.size));
    if (from.size)
        memcpy(copy->begin, from.begin, from.size);
    return PT_OK;
}

/* For counters that other threads may be updating. They are aligned. */
static inline uint64_t pt_load_word(const void *word) {
    return __atomic_load_n((const pt_aligned_u64 *)word, __ATOMIC_ACQUIRE);
}

static inline void pt_store_word(void *word, uint64_t value) {
    __atomic_store_n((pt_aligned_u64 *)word, value, __ATOMIC_RELAXED);
}

static inline bool pt_exchange_word(void *word, uint64_t expected, uint64_t wanted) {
    return __atomic_compare_exchange_n((pt_aligned_u64 *)word, &expected, wanted, false,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static inline uint64_t pt_saturating_sum(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static inline void pt_add_to_word(void *word, uint64_t amount) {
    if (__atomic_add_fetch((pt_aligned_u64 *)word, amount, __ATOMIC_RELAXED) < amount)
        pt_store_word(word, UINT64_MAX);
}

#endif
