#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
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
    pthread_t thread;
    pt_error *error;
    size_t failed_item;
} loop_worker;

unsigned pt_thread_count(unsigned requested, size_t item_count) {
    cpu_set_t usable;
    if (requested == 0 && item_count > 1 && sched_getaffinity(0, sizeof usable, &usable) == 0)
        requested = (unsigned)CPU_COUNT(&usable);
    size_t count = PT_MIN(PT_MIN((size_t)requested, item_count), (size_t)THREAD_LIMIT);
    return count ? (unsigned)count : 1;
}

static void *run_worker(void *argument) {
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
    return NULL;
}

pt_error *pt_parallel_for(unsigned threads, size_t item_count, pt_task *task, void *context) {
    shared_loop loop = {.task = task, .context = context, .item_count = item_count};
    loop_worker workers[THREAD_LIMIT];
    workers[0] = (loop_worker){.loop = &loop};
    unsigned started = 1;
    for (unsigned wanted = pt_thread_count(threads, item_count); started < wanted; started++) {
        workers[started] = (loop_worker){.loop = &loop, .index = started};
        if (pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]) != 0)
            break;
    }
    run_worker(&workers[0]);

    loop_worker *first = &workers[0];
    for (unsigned i = 1; i < started; i++) {
        loop_worker *worker = &workers[i];
        pthread_join(worker->thread, NULL);
        if (worker->error && (!first->error || worker->failed_item < first->failed_item)) {
            pt_error_free(first->error);
            first = worker;
        } else {
            pt_error_free(worker->error);
        }
    }
    return first->error;
}

typedef struct {
    pt_render_task *render;
    void *context;
    pt_output *output;
    pt_output *buffers; /* one per worker */
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t turn; /* the item that may write next */
} ordered_render;

static pt_error *render_in_turn(void *context, size_t item, unsigned worker) {
    ordered_render *job = context;
    /* A private copy: neighbours in the array would fight over one cache line. */
    pt_output buffer = job->buffers[worker];
    buffer.size = 0;
    pt_error *error = job->render(job->context, item, worker, &buffer);
    if (!error)
        error = pt_output_finish(&buffer);
    job->buffers[worker] = buffer;

    pthread_mutex_lock(&job->lock);
    while (job->turn != item)
        pthread_cond_wait(&job->turn_passed, &job->lock);
    if (!error)
        pt_put_bytes(job->output, buffer.data, buffer.size);
    if (!error && job->output->error_number)
        error = pt_output_finish(job->output);
    job->turn++;
    pthread_cond_broadcast(&job->turn_passed);
    pthread_mutex_unlock(&job->lock);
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
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .turn_passed = PTHREAD_COND_INITIALIZER};
    PT_TRY_ALLOC(job.buffers);
    pt_error *error = pt_parallel_for(threads, item_count, render_in_turn, &job);
    for (unsigned i = 0; i < threads; i++)
        pt_output_free(&job.buffers[i]);
    free(job.buffers);
    return error;
}
