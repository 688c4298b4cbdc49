#ifndef PT_BASE_PREFETCH_H
#define PT_BASE_PREFETCH_H

/* Starts to load memory that will be needed soon. Any address is safe. */
static inline void pt_prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile(""); /* or gcc drops calls to a function that does nothing else */
}

#endif
