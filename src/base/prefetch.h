/* Starting to load memory that will be needed soon. Any address is safe. */
#ifndef PT_BASE_PREFETCH_H
#define PT_BASE_PREFETCH_H

#include "base/bytes.h"

/* How many items before its use to ask for one, in a loop that does little with each. */
enum { PT_LOOK_AHEAD = 8 };

static inline void pt_prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile(""); /* or gcc drops calls to a function that does nothing else */
}

static inline void pt_prefetch_text(pt_string text) {
    for (size_t i = 0; i < PT_MIN(text.size, (size_t)512); i += 64)
        pt_prefetch(text.data + i);
}

#endif
