/*
 * Page faults are a third of a small job's time. So everything comes from one heap that is backed
 * by huge pages, and freed memory is reused rather than returned to the kernel.
 */
#include "os/system/machine.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OWN_MAPPING_FROM = 16 << 20, /* larger blocks go back to the kernel when they are freed */
    FIRST_HEAP = 512 << 20,      /* address space only, until it is used */
    HUGE_PAGE = 2 << 20,
    SMALL_PAGE = 4 << 10,
    THREADS_PER_HEAP = 4,
};

static bool heap_is_huge;

static void advise_huge_pages(void *memory, size_t size) {
    size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)memory - before, before + size, MADV_HUGEPAGE);
}

void *pt_alloc_large(size_t size) {
    if (size < HUGE_PAGE / 2 || size > SIZE_MAX / 2)
        return malloc(size ? size : 1);
    /* In a host program's heap, only a block that spans whole huge pages can get any. */
    size = heap_is_huge ? size : (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *memory = heap_is_huge ? malloc(size) : aligned_alloc(HUGE_PAGE, size);
    if (memory)
        advise_huge_pages(memory, size);
    return memory;
}

void *pt_alloc_aligned(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

size_t pt_best_block_size(void) { return heap_is_huge ? HUGE_PAGE / 2 : HUGE_PAGE; }

/* Address space that the heap sits on is denied to large blocks, which matters under a limit. */
static int first_heap_size(void) {
    struct rlimit limit;
    bool limited = getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur / 8 < FIRST_HEAP;
    return limited ? OWN_MAPPING_FROM : FIRST_HEAP;
}

void pt_tune_heap(void) {
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_FROM);
    mallopt(M_TRIM_THRESHOLD, 2 * FIRST_HEAP);
    mallopt(M_ARENA_MAX, (int)(pt_usable_processors() - 1) / THREADS_PER_HEAP + 1);

    /*
     * A 2 MB range gets a huge page only if none of it was touched before the advice. So the heap
     * starts one small page below such a range, and malloc's first writes stay in that page.
     */
    uintptr_t gap = -((uintptr_t)sbrk(0) + SMALL_PAGE) % HUGE_PAGE;
    sbrk((intptr_t)gap);
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, first_heap_size());
    void *volatile first_block = malloc(1);
    if (sbrk(0) == start) { /* a library has used the heap already, and left room in it */
        free(first_block);
        first_block = malloc(HUGE_PAGE);
    }
    free(first_block);
    mallopt(M_TOP_PAD, HUGE_PAGE);
    advise_huge_pages(start, (size_t)((char *)sbrk(0) - start));
    heap_is_huge = true;
}
