/*
 * Page faults are a third of a small job's time. So everything comes from one heap that is backed
 * by huge pages, and freed memory is reused rather than returned to the kernel.
 */
#include "cli/heap.h"

#include "base/arena.h"
#include "base/parallel.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <unistd.h>

enum { HEAP_STEP = 32 << 20, THREADS_PER_HEAP = 4 };

void pt_tune_heap(void) {
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    mallopt(M_ARENA_MAX, (int)(pt_thread_count(0, SIZE_MAX) - 1) / THREADS_PER_HEAP + 1);

    /* Freeing this leaves the heap grown but untouched, and ready to be advised. */
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, HEAP_STEP);
    void *volatile first_step = malloc(1 << 20);
    free(first_step);
    mallopt(M_TOP_PAD, 2 << 20);
    pt_advise_huge_pages(start, (size_t)((char *)sbrk(0) - start));
}

#else

void pt_tune_heap(void) {}

#endif
