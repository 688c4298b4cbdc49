/* Small jobs for the runtime's benchmarks. Usage: hot JOB COUNT [PROGRAM] */
#define _GNU_SOURCE
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static long count;
static volatile long result;

__attribute__((noinline)) long collatz_step(long n) { return n % 2 ? 3 * n + 1 : n / 2; }

static void *call_hot_function(void *unused) {
    long sum = 0;
    for (long i = 0, end = count; i < end; i++)
        sum += collatz_step(i);
    result = sum;
    return unused;
}

/* The scheduler may otherwise leave both threads on one processor, where they cannot contend. */
static void pin(pthread_t thread, const cpu_set_t *allowed, int nth) {
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, allowed) && nth-- == 0) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(processor, &one);
            pthread_setaffinity_np(thread, sizeof one, &one);
        }
}

static void two_threads(void) {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    pthread_t other;
    pthread_create(&other, NULL, call_hot_function, NULL);
    pin(other, &allowed, 1);
    pin(pthread_self(), &allowed, 0);
    call_hot_function(NULL);
    pthread_join(other, NULL);
}

static void sieve(void) {
    static char composite[1 << 16];
    for (long round = count; round > 0; round--) {
        long primes = 0;
        memset(composite, 0, sizeof composite);
        for (size_t n = 2; n < sizeof composite; n++) {
            if (composite[n])
                continue;
            primes++;
            for (size_t multiple = 2 * n; multiple < sizeof composite; multiple += n)
                composite[multiple] = 1;
        }
        result = primes;
    }
}

#define TARGET(n)                                                                                  \
    static long target##n(long x) { return x + (n); }
// clang-format off
TARGET(0) TARGET(1) TARGET(2) TARGET(3) TARGET(4) TARGET(5)
TARGET(6) TARGET(7) TARGET(8) TARGET(9) TARGET(10) TARGET(11)
long (*volatile targets[12])(long) = {target0, target1, target2, target3, target4,  target5,
                                      target6, target7, target8, target9, target10, target11};
// clang-format on

static void twelve_targets(void) {
    long sum = 0;
    for (long i = 0, end = count; i < end; i++)
        sum = targets[i % 12](sum);
    result = sum;
}

static void *do_nothing(void *unused) { return unused; }

static void create_threads(void) {
    for (long i = 0; i < count; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, do_nothing, NULL);
        pthread_join(thread, NULL);
    }
}

static void fork_children(void) {
    for (long i = 0; i < count; i++) {
        if (fork() == 0)
            _exit(0);
        wait(NULL);
    }
}

static int run_program(char **command) {
    int status = 0;
    for (long i = 0; i < count && status == 0; i++) {
        pid_t child;
        if (posix_spawn(&child, command[0], NULL, NULL, command, environ) != 0)
            return 1;
        wait(&status);
    }
    return status != 0;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    count = strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "run") == 0)
        return run_program(argv + 3);
    if (strcmp(argv[1], "two-threads") == 0)
        two_threads();
    else if (strcmp(argv[1], "calls") == 0)
        call_hot_function(NULL);
    else if (strcmp(argv[1], "sieve") == 0)
        sieve();
    else if (strcmp(argv[1], "targets") == 0)
        twelve_targets();
    else if (strcmp(argv[1], "threads") == 0)
        create_threads();
    else if (strcmp(argv[1], "forks") == 0)
        fork_children();
    return 0;
}
