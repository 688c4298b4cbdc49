/* For small programs in which `race` runs in several threads or processes at once. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int finished;

__attribute__((noinline)) void tick(void) { __asm__ volatile(""); }

#ifndef RACE /* long enough that threads which share a plain counter lose counts */
#define RACE 5000000
#endif

static void *race(void *unused) {
    for (int i = 0; i < RACE; i++)
        tick();
    finished++;
    return unused;
}

/* Races in this thread too, and waits until `total` have finished. */
static void race_along(int total) {
    race(NULL);
    while (finished < total)
        usleep(100);
}

static void race_new_thread(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, race, NULL) != 0)
        exit(4);
    race(NULL);
    pthread_join(thread, NULL);
}
