/*
 * storm SEED ROUNDS WORKER: each round starts 64 workers on the pool in ./pool, kills about half
 * of them at random moments, and copies what they leave to ./rounds. Prints the least and the most
 * that `tick` can have run. Built with -DWORKER, this is the worker.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    atomic_long begun;
    atomic_long ended;
} ledger;

static ledger *open_ledger(void) {
    int descriptor = open("ledger", O_RDWR | O_CREAT, 0600);
    if (ftruncate(descriptor, sizeof(ledger)) != 0)
        exit(1);
    return mmap(NULL, sizeof(ledger), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
}

#ifdef WORKER

__attribute__((noinline)) void tick(void) { __asm__ volatile(""); }
static void (*volatile call)(void) = tick;

static void *work(void *book) {
    for (int i = 0; i < 100; i++) {
        ((ledger *)book)->begun++;
        call();
        ((ledger *)book)->ended++;
    }
    return NULL;
}

int main(int argc, char **argv) {
    ledger *book = open_ledger();
    pthread_t thread;
    int with_thread = argc > 1 && argv[1][0] == 't' && !pthread_create(&thread, NULL, work, book);
    work(book);
    return with_thread ? pthread_join(thread, NULL) : 0;
}

#else

enum { WORKERS = 64 };

static unsigned long seed;

static unsigned below(unsigned limit) {
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;
    return (unsigned)(seed >> 33) % limit;
}

static void keep_copies(long round) {
    DIR *pool = opendir("pool");
    for (struct dirent *entry; pool && (entry = readdir(pool));) {
        char name[512];
        if (entry->d_name[0] == '.')
            continue;
        snprintf(name, sizeof name, "rounds/%ld-%s", round, entry->d_name);
        int from = openat(dirfd(pool), entry->d_name, O_RDONLY);
        int to = open(name, O_WRONLY | O_CREAT, 0600);
        while (sendfile(to, from, NULL, 1 << 30) > 0)
            continue;
        close(from);
        close(to);
    }
    if (pool)
        closedir(pool);
}

#ifndef LONGEST_PAUSE /* in microseconds. A worker takes about as long to start */
#define LONGEST_PAUSE 400
#endif

static void run_round(char *worker) {
    pid_t workers[WORKERS];
    for (unsigned i = 0; i < WORKERS; i++) {
        char *command[] = {worker, below(8) ? "plain" : "threaded", NULL};
        if (posix_spawn(&workers[i], worker, NULL, NULL, command, environ) != 0)
            exit(1);
        if (below(4) == 0)
            usleep(below(LONGEST_PAUSE));
        if (below(2))
            kill(workers[i - below(i < 3 ? i + 1 : 3)], SIGKILL); /* none is reaped yet */
    }
    for (int status; wait(&status) > 0;)
        if (status != 0 && status != SIGKILL)
            exit(1);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    seed = strtoul(argv[1], NULL, 10);
    ledger *book = open_ledger();
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
        run_round(argv[3]);
        keep_copies(round);
    }
    printf("%ld %ld\n", (long)book->ended, (long)book->begun);
    return 0;
}

#endif
