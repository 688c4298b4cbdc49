#include "copies.h"

#include "model/activity.h"
#include "support/real.h"
#include "tracing.h"

#include <stdlib.h>
#include <string.h>

/* The fetches of a task that is still waiting for its device. */
typedef struct {
    pt_node by_handle;
    size_t count;
    pt_fetch fetches[];
} waiting_task;

static pt_node *waiting_tasks;

/*
 * When a queued copy probably ran, given when it was issued. It follows the construct's earlier
 * copies. A fetch is most likely over when its call returns, as drivers wait for pageable memory.
 */
PT_NOINLINE static pt_interval estimate(pt_call *call, pt_activity direction, uint64_t size,
                                        pt_interval issued) {
    pt_maps_rate rate = call->device->record->rates[direction];
    uint64_t ticks =
        rate.latency + (uint64_t)((double)size * (double)rate.ticks / (double)PT_RATE_BYTES);
    uint64_t start = issued.start;
    if (direction == PT_ACTIVITY_FROM_DEVICE && call->kind != PT_SITE_UPDATE &&
        issued.end > call->start + ticks)
        start = issued.end - ticks;
    if (start < call->queue_end)
        start = call->queue_end;
    call->queue_end = start + ticks;
    call->later_ticks += ticks;
    return (pt_interval){start, start + ticks};
}

static void count_copy(pt_call *call, pt_copy *copy, pt_activity direction, pt_interval interval) {
    copy->call = call->id;
    copy->interval = call->estimated ? estimate(call, direction, copy->size, interval) : interval;
    pt_count_copy(call->device, copy->usage, direction, copy->size, copy->interval);
    if (call->trace_id)
        pt_tracing_expect(call->trace_id, &copy->usage->counts->traced[direction], copy->size);
}

void pt_copy_sent(pt_call *call, pt_copy *copy, pt_content content, pt_interval interval) {
    if (!copy->usage)
        return;
    count_copy(call, copy, PT_ACTIVITY_TO_DEVICE, interval);
    if (copy->mapping)
        pt_waste_sent(copy, content);
}

void pt_copy_fetching(pt_call *call, pt_copy *copy, pt_interval interval) {
    if (!copy->usage)
        return;
    count_copy(call, copy, PT_ACTIVITY_FROM_DEVICE, interval);
    if (copy->mapping) {
        pt_fetch fetch = pt_waste_fetching(copy);
        if (copy->host)
            pt_call_add_fetch(call, &fetch);
    }
}

static void read_fetched(const pt_fetch *fetches, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pt_content content = pt_content_of(fetches[i].copy.host, (size_t)fetches[i].copy.size);
        if (!pt_lock())
            return;
        pt_waste_fetched(&fetches[i], content);
        pt_unlock();
    }
}

/* Needs the lock. */
static waiting_task *take_waiting_task(void **handle) {
    pt_node *node = pt_tree_at_or_before(waiting_tasks, (uintptr_t)handle);
    if (!node || node->key != (uintptr_t)handle)
        return NULL;
    pt_tree_remove(&waiting_tasks, node);
    return (waiting_task *)node;
}

PT_COLD static void wait_for_task(void **handle, const pt_fetches *fetches) {
    if (!pt_lock())
        return;
    free(take_waiting_task(handle));
    size_t size = fetches->count * sizeof(pt_fetch);
    waiting_task *task = pt_new(sizeof *task + size);
    if (task) {
        task->by_handle.key = (uintptr_t)handle;
        task->count = fetches->count;
        memcpy(task->fetches, fetches->items, size);
        pt_tree_insert(&waiting_tasks, &task->by_handle);
    }
    pt_unlock();
}

void pt_copies_finish(pt_call *call, bool nowait) {
    if (!call->fetches.count)
        return;
    if (nowait) {
        /* libomptarget leaves unfinished work in the task's handle, for libomp to poll. */
        __typeof__(&__kmpc_global_thread_num) thread = PT_REAL(__kmpc_global_thread_num);
        __typeof__(&__kmpc_omp_get_target_async_handle_ptr) handle_of =
            PT_REAL(__kmpc_omp_get_target_async_handle_ptr);
        if (!thread || !handle_of)
            return;
        void **handle = handle_of(thread(NULL));
        if (handle && *handle) {
            wait_for_task(handle, &call->fetches);
            return;
        }
    }
    read_fetched(call->fetches.items, call->fetches.count);
}

void pt_copies_task_done(void **handle) {
    if (!pt_lock())
        return;
    waiting_task *task = take_waiting_task(handle);
    pt_unlock();
    if (task)
        read_fetched(task->fetches, task->count);
    free(task);
}
