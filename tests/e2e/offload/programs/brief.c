/*
 * Brief kernels that run very often, in seeded stretches of steady behaviour. Arguments: the seed,
 * and "threaded" to have had a second thread. It ends with a crash inside a kernel.
 */
#include "cases.h"

#include <pthread.h>

enum { SIZE = 16, STRETCHES = 300 };

static double first[SIZE], second[SIZE], third[SIZE], resident[SIZE];

static void read_and_write(double *in, double *out, int change, volatile int *trap) {
#pragma omp target map(to : in[0 : SIZE]) map(tofrom : out[0 : SIZE]) is_device_ptr(trap)
    out[1] += change * (in[1] + resident[0] + 1) + (trap ? *trap : 0);
}

static void produce(double *out, int value) {
#pragma omp target map(from : out[0 : SIZE])
    for (int i = 0; i < SIZE; i++)
        out[i] = value * i;
}

static void unmentioned(double *unused, long *count) {
#pragma omp target map(to : unused[0 : SIZE]) map(tofrom : count[0 : 1]) map(alloc : third)
    ++*count;
}

static void *nothing(void *unused) { return unused; }

int main(int argc, char **argv) {
    pthread_t thread;
    if (argc > 2 && (pthread_create(&thread, NULL, nothing, NULL) || pthread_join(thread, NULL)))
        return 1;
    srand(atoi(argv[1]));
    long count = 0;
#pragma omp target enter data map(to : resident)
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        /* Most stretches are of the wasteful kind, so that every count is in some finding. */
        double *in = rand() % 8 ? first : second, *out = rand() % 8 ? second : third;
        int kernels = rand() % 8, edits = rand() % 4 == 0, change = rand() % 2,
            held = rand() % 8 == 0;
        int value = rand() % 3;
#pragma omp target enter data map(to : first) if (held)
        for (int step = rand() % 200; step > 0; step--) {
            in[2] += edits;
            read_and_write(in, out, change, NULL);
            if (kernels & 1)
                produce(third, value);
            if (kernels > 5)
                unmentioned(first, &count);
        }
#pragma omp target exit data map(release : first) if (held)
    }
    for (int step = 0; step < 10; step++)
        read_and_write(first, second, 1, step == 9 ? (int *)8 : NULL);
}
