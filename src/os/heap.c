/*
 * Page faults are a third of a small job's time. So everything comes from one heap that is backed
 * by huge pages, and freed memory is reused rather than returned to the kernel.
 */
#include "os/heap.h"

#include "base/arena.h"
#include "os/parallel.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OWN_MAPPING_FROM = 16 << 20, /* larger blocks go back to the kernel when they are freed */
    FIRST_HEAP = 512 << 20,      /* address space only, until it is used */
    HEAP_STEP = 2 << 20,
    SMALL_PAGE = 4 << 10,
    THREADS_PER_HEAP = 4,
};

/* Address space that the heap sits on is denied to large blocks, which matters under a limit. */
static int first_heap_size(void) {
    struct rlimit limit;
    bool limited = getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur / 8 < FIRST_HEAP;
    return limited ? OWN_MAPPING_FROM : FIRST_HEAP;
}

void pt_tune_heap(void) {
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_FROM);
    mallopt(M_TRIM_THRESHOLD, 2 * FIRST_HEAP);
    mallopt(M_ARENA_MAX, (int)(pt_thread_count(0, SIZE_MAX) - 1) / THREADS_PER_HEAP + 1);

    /*
     * A 2 MB range gets a huge page only if none of it was touched before the advice. So the heap
     * starts one small page below such a range, and malloc's first writes stay in that page.
     */
    uintptr_t gap = -((uintptr_t)sbrk(0) + SMALL_PAGE) % HEAP_STEP;
    sbrk((intptr_t)gap);
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, first_heap_size());
    void *volatile first_block = malloc(1);
    if (sbrk(0) == start) { /* a library has used the heap already, and left room in it */
        free(first_block);
        first_block = malloc(HEAP_STEP);
    }
    free(first_block);
    mallopt(M_TOP_PAD, HEAP_STEP);
    pt_use_huge_heap(start, (size_t)((char *)sbrk(0) - start));
}

#else

void pt_tune_heap(void) {}

#endif
