/*
 * Each case copies the same bytes again and again, to undo a change at their destination. None of
 * these copies may be called waste.
 */
#include "cases.h"

#include <unistd.h>

static double sum;

static void update(void) {
    double *a = ramp(N);
#pragma omp target data map(alloc : a[0 : N])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target update to(a[0 : N])
#pragma omp target map(tofrom : sum)
        sum += ++a[N - 1];
    }
}

static void always(void) {
    double *a = ramp(N);
#pragma omp target data map(alloc : a[0 : N])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(always, to : a[0 : N]) map(tofrom : sum)
        sum += ++a[step];
    }
}

static void scratch(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(to : a[0 : N]) map(tofrom : sum)
        sum += ++a[step];
    }
}

static void scratch_nowait(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(to : a[0 : N]) map(tofrom : sum) nowait
        sum += ++a[step];
#pragma omp taskwait
    }
}

static void scratch_region(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target data map(to : a[0 : N])
#pragma omp target map(tofrom : sum)
        sum += ++a[step];
    }
}

/* Only the first of the two kernels changes it. */
static void two_kernels(void) {
    double *a = ramp(N);
#pragma omp target map(to : a[0 : N]) map(tofrom : sum)
    sum += ++a[0];
#pragma omp target map(to : a[0 : N]) map(tofrom : sum)
    sum += a[0];
}

/* One byte changes, in one step of many, far into an array that is read back in pieces. */
static void rarely(void) {
    enum { LARGE = 300 * N };
    double *a = ramp(LARGE);
#pragma omp target data map(alloc : a[0 : LARGE])
    for (int step = 0; step < 2 * STEPS; step++) {
#pragma omp target update to(a[0 : LARGE])
#pragma omp target map(tofrom : sum)
        sum += step == 12 ? ++((char *)(a + LARGE))[-8] : a[step];
    }
}

/* The next four change it in one late step that no sample of the runs would meet. */
enum { LONG_RUN = 400, ODD_STEP = 300 };

static void change_late(int size, unsigned microseconds) {
    double *a = ramp(size), *b = ramp(size), *c = ramp(size);
#pragma omp target data map(alloc : a[0 : size]) map(to : c[0 : size])
    for (int step = 0; step < LONG_RUN; step++) {
        if (step >= ODD_STEP - 2 && step <= ODD_STEP + 2)
            usleep(microseconds); /* as if the steps did some work */
#pragma omp target update to(a[0 : size])
#pragma omp target map(to : b[0 : size]) map(tofrom : sum)
        sum += step == ODD_STEP ? ++a[1] + ++b[1] : a[1] + b[1] + c[1];
#pragma omp target update from(c[0 : size])
        sum += step == ODD_STEP ? ++c[1] : c[1];
    }
}

static void late_and_large(void) { change_late(10 * N, 0); }
static void late_and_slow(void) { change_late(N, 1000); }

static void late_kernel(void) {
    double *a = ramp(N);
#pragma omp target data map(alloc : a[0 : N])
    for (int step = 0; step < LONG_RUN; step++) {
#pragma omp target update to(a[0 : N])
#pragma omp target map(tofrom : sum)
        sum += a[1];
        if (step == ODD_STEP) {
#pragma omp target map(tofrom : sum)
            sum += ++a[1];
        }
    }
}

static void late_kernel_in_region(void) {
    double *a = ramp(N);
    for (int step = 0; step < LONG_RUN; step++) {
#pragma omp target data map(to : a[0 : N])
        {
#pragma omp target map(tofrom : sum)
            sum += a[1];
            if (step == ODD_STEP) {
#pragma omp target map(tofrom : sum)
                sum += ++a[1];
            }
        }
    }
}

/* One construct serves two devices, and only the second needs its copies. */
static void one_device(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
        int second = step % 2, device = second % omp_get_num_devices();
#pragma omp target map(to : a[0 : N]) map(tofrom : sum) device(device)
        sum += second ? ++a[1] : a[1];
    }
}

static void checkpoint(void) {
    double *a = ramp(N);
#pragma omp target data map(to : a[0 : N])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target
        a[step] += 1;
#pragma omp target update from(a[0 : N])
#pragma omp target map(tofrom : sum)
        sum += a[step] *= 2;
#pragma omp target update to(a[0 : N])
#pragma omp target map(tofrom : sum)
        sum += a[step];
    }
}

#pragma omp declare target
double table[N];
#pragma omp end declare target

static void global(void) {
    table[1] = 1;
    for (int step = 0; step < STEPS; step++) {
#pragma omp target update to(table)
#pragma omp target map(tofrom : sum)
        sum += ++table[1];
    }
}

static void block(void) {
    double *a = ramp(N), *on_device = omp_target_alloc(N * sizeof *a, 0);
    for (int step = 0; step < STEPS; step++) {
        omp_target_memcpy(on_device, a, N * sizeof *a, 0, 0, 0, omp_get_initial_device());
#pragma omp target is_device_ptr(on_device) map(tofrom : sum)
        sum += ++on_device[step];
    }
    omp_target_free(on_device, 0);
}

/* Here it is the host that works in place, and fetches the original again. */
static void on_the_host(void) {
    double *a = ramp(N);
#pragma omp target data map(to : a[0 : N])
    {
#pragma omp target map(tofrom : sum)
        sum += a[1];
        for (int step = 0; step < STEPS; step++) {
            sum += ++a[step];
#pragma omp target update from(a[0 : N])
        }
    }
}

static void scalar(void) {
    long budget = 1000;
#pragma omp target data map(alloc : budget)
    for (int step = 0; step < 40 * N; step++) {
#pragma omp target map(always, to : budget)
        budget -= 1 + step;
    }
}

int main(int argc, char **argv) {
    int found = CASE(update) || CASE(always) || CASE(scratch) || CASE(scratch_nowait) ||
                CASE(scratch_region) || CASE(two_kernels) || CASE(rarely) || CASE(checkpoint) ||
                CASE(global) || CASE(block) || CASE(on_the_host) || CASE(scalar) ||
                CASE(late_and_large) || CASE(late_and_slow) || CASE(late_kernel) ||
                CASE(late_kernel_in_region) || CASE(one_device);
    printf("%g\n", sum);
    return !found;
}
