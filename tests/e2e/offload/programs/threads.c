/* Threads that race to make and free the same mappings, on two devices. */
#include "cases.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 500 };

static double shared[N];

static void *work(void *number) {
    int device = (int)(long)number % 2;
    double *own = ramp(N), *input = ramp(10 * N);
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp target device(device) map(alloc : shared) map(tofrom : own[0 : N])                     \
    map(to : input[0 : 10 * N])
        own[0] += input[1];
        omp_target_free(omp_target_alloc(8, device), device);
    }
    free(input);
    return own;
}

int main(void) {
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
