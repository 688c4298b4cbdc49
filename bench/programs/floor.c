/*
 * Usage: floor PLAN
 *
 * Does nothing but a job's reading and writing, on every processor. A line of PLAN is one task:
 * "r" or "w", a path, and pairs of offset and size, all separated by tabs. Files are overwritten in
 * place, which no tool that replaces them safely can beat.
 */
#define _GNU_SOURCE

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 128 << 10, MOST_TASKS = 1 << 20, MOST_THREADS = 256 };

static char *tasks[MOST_TASKS];
static size_t task_count;
static atomic_size_t next_task;

static void fail(const char *what) {
    perror(what);
    exit(1);
}

static void do_task(char *line, char *buffer) {
    int writes = *strsep(&line, "\t") == 'w';
    const char *path = strsep(&line, "\t");
    int descriptor = open(path, writes ? O_WRONLY | O_CREAT : O_RDONLY, 0666);
    if (descriptor < 0)
        fail(path);
    while (line && *line) {
        off_t offset = strtoll(line, &line, 10);
        for (long long left = strtoll(line, &line, 10), done; left > 0;
             left -= done, offset += done) {
            size_t size = left < BUFFER_SIZE ? (size_t)left : BUFFER_SIZE;
            done = writes ? pwrite(descriptor, buffer, size, offset)
                          : pread(descriptor, buffer, size, offset);
            if (done <= 0)
                fail(path);
        }
    }
    close(descriptor);
}

static void *work(void *unused) {
    char *buffer = aligned_alloc(4096, BUFFER_SIZE);
    if (!buffer)
        fail("floor");
    memset(buffer, 0, BUFFER_SIZE);
    for (size_t i; (i = next_task++) < task_count;)
        do_task(tasks[i], buffer);
    free(buffer);
    return unused;
}

int main(int argc, char **argv) {
    FILE *plan = argc == 2 ? fopen(argv[1], "r") : NULL;
    char *text = NULL;
    if (!plan || getdelim(&text, &(size_t){0}, '\0', plan) < 0)
        fail("the plan");
    for (char *line; task_count < MOST_TASKS && (line = strsep(&text, "\n")) && *line;)
        tasks[task_count++] = line;

    /*
     * Each thread is bound to a processor, or a short job would end before Linux has spread them.
     */
    cpu_set_t usable;
    sched_getaffinity(0, sizeof usable, &usable);
    pthread_t threads[MOST_THREADS];
    size_t count = 0;
    for (int cpu = 0, here = sched_getcpu();
         cpu < CPU_SETSIZE && count < MOST_THREADS && count + 1 < task_count; cpu++) {
        if (cpu == here || !CPU_ISSET(cpu, &usable))
            continue;
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setaffinity_np(&attributes, sizeof one, &one);
        count += pthread_create(&threads[count], &attributes, work, NULL) == 0;
        pthread_attr_destroy(&attributes);
    }
    work(NULL);
    while (count)
        pthread_join(threads[--count], NULL);
    return 0;
}
