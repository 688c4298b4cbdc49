#include "os/parallel.h"

#include "os/threads.h"

#include <assert.h>
#include <stdatomic.h>

enum { THREAD_LIMIT = 256 };

typedef struct {
    pt_task *task;
    void *context;
    size_t item_count;
    atomic_size_t next_item;
    atomic_bool failed;

} shared_loop;

typedef struct {
    shared_loop *loop;
    unsigned index;
    pt_thread_call call;
    pt_error *error;
    size_t failed_item;
} loop_worker;

unsigned pt_thread_count(unsigned requested, size_t item_count) {
    if (requested == 0 && item_count > 1)
        requested = pt_usable_processors();
    size_t count = PT_MIN(PT_MIN((size_t)requested, item_count), (size_t)THREAD_LIMIT);
    return count ? (unsigned)count : 1;
}

static void run_worker(void *argument) {
    loop_worker *worker = argument;
    shared_loop *loop = worker->loop;
    while (!atomic_load(&loop->failed)) {
        size_t item = atomic_fetch_add(&loop->next_item, 1);
        if (item >= loop->item_count)
            break;
        worker->error = loop->task(loop->context, item, worker->index);
        if (worker->error) {
            worker->failed_item = item;
            atomic_store(&loop->failed, true);
        }
    }
}

pt_error *pt_parallel_for(unsigned threads, size_t item_count, pt_task *task, void *context) {
    shared_loop loop = {.task = task, .context = context, .item_count = item_count};
    loop_worker workers[THREAD_LIMIT];
    workers[0] = (loop_worker){.loop = &loop};
    unsigned started = 1;
    unsigned wanted = pt_thread_count(threads, item_count);

    for (; started < wanted; started++) {
        workers[started] =
            (loop_worker){.loop = &loop,
                          .index = started,
                          .call = {.run = run_worker, .argument = &workers[started]}};
        if (!pt_thread_start(&workers[started].call))
            break;
    }
    run_worker(&workers[0]);

    loop_worker *first = &workers[0];
    for (unsigned i = 1; i < started; i++) {
        loop_worker *worker = &workers[i];
        pt_thread_join(&worker->call);
        if (worker->error && (!first->error || worker->failed_item < first->failed_item)) {
            pt_error_free(first->error);
            first = worker;
        } else {
            pt_error_free(worker->error);
        }
    }
    return first->error;
}

/*
 * Ordered output. A thread renders an item into a buffer of its own. If all earlier items have been
 * written, it is that item's turn and the thread writes it. Otherwise the thread parks a copy in a
 * reorder buffer and takes the next item, so that one large item holds up no one. Whoever writes an
 * item also writes the parked ones that follow it. A thread waits only when the reorder buffer is
 * full, and since items are started in order, the one whose turn it is never waits.
 */
enum { PARKED_ITEM_LIMIT = 128, PARKED_BYTE_LIMIT = 4 << 20 };

typedef struct {
    pt_render_task *render;
    void *context;
    pt_output *output;
    pt_output *buffers; /* one per worker */
    pt_mutex lock;
    pt_wakeup turn_passed;
    size_t turn;                        /* the item that may write next */
    pt_bytes parked[PARKED_ITEM_LIMIT]; /* by item, modulo the limit; each is from malloc */
    size_t parked_size;
} ordered_render;

/* Called with the lock. False if there is no room. */
static bool park(ordered_render *job, size_t item, const pt_output *buffer) {
    assert(item > job->turn);
    if (item - job->turn >= PARKED_ITEM_LIMIT ||
        job->parked_size + buffer->size > PARKED_BYTE_LIMIT)
        return false;
    uint8_t *copy = malloc(buffer->size + 1);
    if (!copy)
        return false;
    if (buffer->size)
        memcpy(copy, buffer->data, buffer->size);
    job->parked[item % PARKED_ITEM_LIMIT] = (pt_bytes){copy, buffer->size};
    job->parked_size += buffer->size;
    return true;
}

/* Writes the item whose turn it is, and the parked ones after it. Only that thread writes. */
static pt_error *write_in_turn(ordered_render *job, pt_bytes bytes) {
    pt_error *error = NULL;
    for (bool was_parked = false; !was_parked || bytes.data; was_parked = true) {
        pt_put_bytes(job->output, bytes.data, bytes.size);
        if (!error && job->output->error_number)
            error = pt_output_finish(job->output);
        if (was_parked)
            free((void *)bytes.data);
        pt_mutex_lock(&job->lock);
        pt_bytes *next = &job->parked[++job->turn % PARKED_ITEM_LIMIT];
        bytes = *next;
        *next = (pt_bytes){0};
        job->parked_size -= bytes.size;
        pt_wake_all(&job->turn_passed);
        pt_mutex_unlock(&job->lock);
    }
    return error;
}

static pt_error *render_in_turn(void *context, size_t item, unsigned worker) {
    ordered_render *job = context;
    /* A private copy: neighbours in the array would fight over one cache line. */
    pt_output buffer = job->buffers[worker];
    buffer.size = 0;
    pt_error *error = job->render(job->context, item, worker, &buffer);
    if (!error)
        error = pt_output_finish(&buffer);
    if (error)
        buffer.size = 0;
    job->buffers[worker] = buffer;

    bool is_parked = false;
    pt_mutex_lock(&job->lock);
    while (job->turn != item && !(is_parked = park(job, item, &buffer)))
        pt_wait(&job->turn_passed, &job->lock);
    pt_mutex_unlock(&job->lock);
    if (is_parked)
        return error;
    pt_error *write_error =
        write_in_turn(job, (pt_bytes){(const uint8_t *)buffer.data, buffer.size});
    if (!error)
        return write_error;
    pt_error_free(write_error);
    return error;
}

pt_error *pt_parallel_render(unsigned threads, size_t item_count, pt_render_task *render,
                             void *context, pt_output *output) {
    threads = pt_thread_count(threads, item_count);
    if (threads == 1) {
        for (size_t item = 0; item < item_count && !output->error_number; item++)
            PT_TRY(render(context, item, 0, output));
        return NULL;
    }
    ordered_render job = {.render = render,
                          .context = context,
                          .output = output,
                          .buffers = calloc(threads, sizeof(pt_output)),
                          .lock = PT_MUTEX_INITIALIZER,
                          .turn_passed = PT_WAKEUP_INITIALIZER};
    PT_TRY_ALLOC(job.buffers);
    pt_error *error = pt_parallel_for(threads, item_count, render_in_turn, &job);
    for (unsigned i = 0; i < threads; i++)
        pt_output_free(&job.buffers[i]);
    free(job.buffers);
    return error;
}
