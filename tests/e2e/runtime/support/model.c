/*
 * Usage: model SEED STEPS   A random program of threads, forks, exec, dlopen, renames, resets and
 * kills. Its processes note in ./ledger, as two numbers, the least and the most calls of `tick`
 * that the profiles in ./out may hold at that instant. The two differ only during a step.
 */
#define _GNU_SOURCE
#include <proftally/runtime.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    atomic_llong least, most;
    atomic_llong library_least, library_most;
    atomic_long names;
} *ledger;

/* This process's calls since its last reset. */
static atomic_long unwritten;
static long written;

static uint64_t state;

static unsigned below(unsigned limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % limit;
}

__attribute__((noinline)) void tick(void) { __asm__ volatile(""); }
static void (*volatile call)(void) = tick;

static void *ticks(void *count) {
    ledger->most += (long)count;
    for (long i = 0; i < (long)count; i++)
        call();
    unwritten += (long)count;
    ledger->least += (long)count;
    return NULL;
}

static pthread_t threads[3];
static unsigned thread_count;

static void start_threads(void) {
    for (unsigned wanted = 1 + below(3); thread_count < wanted; thread_count++)
        if (pthread_create(&threads[thread_count], NULL, ticks, (void *)(long)below(30000)) != 0)
            exit(4);
}

static void join_threads(void) {
    while (thread_count)
        pthread_join(threads[--thread_count], NULL);
}

static void write_counts(int (*write)(void)) {
    if (write() != 0)
        return;
    written += unwritten;
    unwritten = 0;
}

static void reset(void) {
    ledger->least -= unwritten;
    __llvm_profile_reset_counters();
    ledger->most -= unwritten;
    unwritten = written = 0;
}

/* A new file gets all counts since the last reset, also those that the old one keeps. */
static void rename_profile(void) {
    char name[64];
    snprintf(name, sizeof name, below(2) ? "out/%ld.profraw" : "out/%ld-%%m.profraw",
             ++ledger->names);
    ledger->most += written;
    __llvm_profile_set_filename(name);
    ledger->least += written;
    unwritten += written;
    written = 0;
}

static void use_library(void) {
    long count = below(1000);
    void *library = dlopen("./libwork.so", RTLD_NOW);
    if (!library)
        exit(7);
    ledger->library_most += 2 * count;
    ((void (*)(long))dlsym(library, "library_work"))(count);
    ledger->library_least += 2 * count;
    dlclose(library);
}

static void wait_for_children(void) {
    int status;
    while (wait(&status) > 0)
        if (status != 0 && status != SIGKILL)
            abort();
}

static void run(unsigned steps);

static void fork_child(unsigned steps) {
    unsigned seed = below(1000000);
#ifdef LACKS_BUSY_FORK
    join_threads();
#endif
    if (fork() != 0)
        return;
    state = seed;
    thread_count = 0;
    unwritten = written = 0;
    run(steps);
}

static void end(unsigned steps) {
    char seed[16];
    char rest[16];
    join_threads();
    if (below(2)) /* or else the children are orphans */
        wait_for_children();
    switch (below(5)) {
    case 0:
        _exit(0);
    case 1:
        raise(SIGKILL);
        break;
    case 2:
        snprintf(seed, sizeof seed, "%u", below(1000000));
        snprintf(rest, sizeof rest, "%u", steps / 2);
        if (steps > 1)
            execl("./model", "model", seed, rest, (char *)NULL);
        break;
    default:
        break;
    }
    exit(0);
}

static void run(unsigned steps) {
    for (unsigned step = 0; step < steps; step++) {
        unsigned choice = below(16);
        if (choice < 3) {
            ticks((void *)(long)below(30000));
        } else if (choice < 7) {
            start_threads();
        } else if (choice < 9) {
            fork_child(steps / 3);
        } else if (choice < 11) {
            rename_profile();
        } else if (choice == 11) {
            use_library();
        } else { /* what these do to a thread's counts depends on its timing */
            join_threads();
            if (choice == 12)
                write_counts(__llvm_profile_write_file);
            if (choice == 13)
                write_counts(__llvm_profile_dump);
            if (choice == 13 || choice == 14)
                reset();
        }
    }
    end(steps);
}

int main(int argc, char **argv) {
    int file = open("ledger", O_RDWR);
    ledger = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (argc != 3 || ledger == MAP_FAILED)
        return 2;
    state = strtoul(argv[1], NULL, 10);
    run((unsigned)strtoul(argv[2], NULL, 10));
}
