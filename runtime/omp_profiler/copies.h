/* Copies that a construct makes between a mapping and the host. */
#ifndef PT_OMP_PROFILER_COPIES_H
#define PT_OMP_PROFILER_COPIES_H

#include "call.h"

/* These two need the session's lock. `copy->mapping` is NULL for memory outside the table. */
void pt_copy_sent(pt_call *call, pt_copy *copy, pt_content content, pt_interval interval);
void pt_copy_fetching(pt_call *call, pt_copy *copy, pt_interval interval);

/*
 * Call it, without the lock, when the runtime returns from a construct. The fetched data is read
 * now, or once its task is done if the construct has `nowait` and the device is still busy.
 */
void pt_copies_finish(pt_call *call, bool nowait);

/* Call it, without the lock, when the task with this handle has finished its device work. */
void pt_copies_task_done(void **handle);

#endif
