/*
 * Replaces malloc for the whole process, libc and libelf included, so that a chosen allocation
 * fails. It forwards to AddressSanitizer's allocator if there is one, and else to glibc's.
 */
#ifndef FAILING_HEAP_H
#define FAILING_HEAP_H

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* The sanitizer allocates before it is ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

#define FORWARDED(name, ...)                                                                       \
    extern void *__libc_##name(__VA_ARGS__);                                                       \
    extern void *__interceptor_##name(__VA_ARGS__) __attribute__((weak))
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

FORWARDED(malloc, size_t);
FORWARDED(calloc, size_t, size_t);
FORWARDED(realloc, void *, size_t);
FORWARDED(memalign, size_t, size_t);
extern void __libc_free(void *);
extern void __interceptor_free(void *) __attribute__((weak));

static struct {
    atomic_long calls;
    atomic_long blocks;               /* in use */
    long first_failing, last_failing; /* calls count from 1 */
} heap;

UNCHECKED static bool fails_now(void) {
    long call = ++heap.calls;
    if (call < heap.first_failing || call > heap.last_failing)
        return false;
    errno = ENOMEM;
    return true;
}

UNCHECKED static void *counted(void *block) {
    heap.blocks += block != NULL;
    return block;
}

UNCHECKED void *malloc(size_t size) { return fails_now() ? NULL : counted(REAL(malloc)(size)); }

UNCHECKED void *calloc(size_t count, size_t size) {
    return fails_now() ? NULL : counted(REAL(calloc)(count, size));
}

UNCHECKED void *aligned_alloc(size_t alignment, size_t size) {
    return fails_now() ? NULL : counted(REAL(memalign)(alignment, size));
}

UNCHECKED void *realloc(void *block, size_t size) {
    if (!block)
        return malloc(size);
    return fails_now() ? NULL : REAL(realloc)(block, size);
}

UNCHECKED void free(void *block) {
    heap.blocks -= block != NULL;
    REAL(free)(block);
}

/* The sanitizer's strdup goes past these functions, so there its own leak check takes over. */
static bool heap_counts_blocks(void) { return !__interceptor_malloc; }

#endif
