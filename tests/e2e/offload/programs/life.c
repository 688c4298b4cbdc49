/* Ways for a process to start, multiply and end. */
#include "cases.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static char **arguments;
static double resident[N];

static void touch(int times) {
    for (int i = 0; i < times; i++) {
#pragma omp target
        resident[0] += 1;
    }
}

static void peak(void) {
    double *large = ramp(10 * N), *later = ramp(N);
#pragma omp target data map(to : resident)
    {
#pragma omp target map(tofrom : large[0 : 10 * N]) /* peak */
        large[0] = resident[0] + 1;
#pragma omp target map(tofrom : later[0 : N])
        later[0] = 1;
    }
}

static void crash_in_kernel(void) {
    volatile int *nowhere = NULL;
#pragma omp target enter data map(to : resident)
#pragma omp target map(tofrom : resident) is_device_ptr(nowhere) /* crash */
    resident[0] = *nowhere;
}

static void killed(void) {
#pragma omp target enter data map(to : resident)
    touch(arguments[2] ? atoi(arguments[2]) : 3);
    raise(SIGKILL);
}

static void forks(void) {
#pragma omp target enter data map(to : resident)
    touch(1);
    for (int child = 0; child < 3; child++) {
        if (fork() == 0) {
            touch(10 * child);
            exit(0);
        }
    }
    touch(100);
    while (wait(NULL) > 0) {
    }
#pragma omp target exit data map(from : resident)
}

static void plugins(void) {
    for (int round = 0; round < 4; round++) {
        void *plugin = dlopen(arguments[2 + (round % 2)], RTLD_NOW);
        ((void (*)(void))dlsym(plugin, "work"))();
        dlclose(plugin);
    }
    touch(1);
}

/* Prints what a guest might disturb, after closing every descriptor that it might keep. */
static void observant(void) {
    closefrom(3);
    double *cells = ramp(100 * N);
    int disturbed = 0;
    for (int i = 0; i < 10 * N; i++) {
        errno = EDOM;
#pragma omp target enter data map(to : cells[10 * i : 10])
        disturbed += i && errno != EDOM;
    }
    struct sigaction action;
    sigaction(SIGSEGV, NULL, &action);
    printf("%d %d %d %d %d %c\n", disturbed, open("/dev/null", O_RDONLY), dlerror() != NULL,
           action.sa_handler == SIG_DFL, omp_get_initial_device(), getchar());
    fprintf(stderr, "the program's own message\n");
    exit(42);
}

/* Apart, because clang 16 takes more stack for a target region in each round of a loop. */
__attribute__((noinline)) static void touch_window(char *window) {
#pragma omp target map(tofrom : window[0 : 100])
    window[0]++;
}

/* Every step maps a range that has never been mapped before. */
static void long_run(void) {
    int steps = atoi(arguments[2]);
    static char data[1 << 20];
    for (int step = 0; step < steps; step++) {
        touch_window(data + step);
    }
    execlp("sh", "sh", "-c", "cat \"$PROFTALLY_OFFLOAD_FOLDER\"/* | wc -c", NULL);
}

int main(int argc, char **argv) {
    arguments = argv;
    return !(CASE(peak) || CASE(crash_in_kernel) || CASE(killed) || CASE(forks) || CASE(plugins) ||
             CASE(observant) || CASE(long_run));
}
