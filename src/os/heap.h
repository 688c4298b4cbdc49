#ifndef PT_OS_HEAP_H
#define PT_OS_HEAP_H

/* Sets malloc up for a short run that allocates much. Call it first in main. */
void pt_tune_heap(void);

#endif
