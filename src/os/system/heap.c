/* For systems that choose the size of pages themselves. */
#include "os/system/machine.h"

#include <stdlib.h>

void pt_tune_heap(void) {}

void *pt_alloc_large(size_t size) { return malloc(size ? size : 1); }

void *pt_alloc_aligned(size_t alignment, size_t size) {
    (void)alignment;
    return malloc(size);
}

size_t pt_best_block_size(void) { return 1 << 20; }
