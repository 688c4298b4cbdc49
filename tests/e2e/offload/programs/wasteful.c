/* One kind of waste in each case, on the marked line. */
#include "cases.h"

static double sum;

static void resend(void) {
    double *a = ramp(N);
#pragma omp target data map(alloc : a[0 : N])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target update to(a[0 : N]) /* resend */
#pragma omp target map(tofrom : sum)
        sum += a[step];
    }
}

static void always(void) {
    double *a = ramp(N);
#pragma omp target data map(alloc : a[0 : N])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(always, to : a[0 : N]) map(tofrom : sum) /* always */
        sum += a[step];
    }
}

static void refetch(void) {
    double a[N];
#pragma omp target data map(alloc : a)
    {
#pragma omp target
        for (int i = 0; i < N; i++)
            a[i] = i;
        for (int step = 0; step < STEPS; step++) {
#pragma omp target update from(a) /* refetch */
        }
    }
}

static void bounce(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(tofrom : a[0 : N]) nowait /* bounce */
        a[step] += 1;
#pragma omp taskwait
    }
}

static void read_only(void) {
    static double zeros[N];
#pragma omp target map(tofrom : sum) /* read_only */
    sum += zeros[1];
}

static void refill(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
        a[0] = step;
#pragma omp target map(to : a[0 : N]) map(tofrom : sum) /* refill */
        sum += a[0];
    }
}

static void overwrite(void) {
    double *a = ramp(N);
#pragma omp target data map(to : a[0 : N]) /* overwrite */
    {
        a[0] = 7;
#pragma omp target update to(a[0 : N])
#pragma omp target map(tofrom : sum)
        sum += a[0];
    }
}

static void too_late(void) {
    double *a = ramp(N);
#pragma omp target data map(to : a[0 : N])
    {
#pragma omp target map(tofrom : sum)
        sum += a[0];
        a[0] = 7;
#pragma omp target update to(a[0 : N]) /* too_late */
    }
}

static void bystander(void) {
    double *a = ramp(N), *b = ramp(N);
#pragma omp target data map(to : a[0 : N]) map(alloc : b[0 : N]) /* bystander */
#pragma omp target map(tofrom : sum)
    sum += a[0];
}

static void unmentioned(void) {
    double *a = ramp(N);
#pragma omp target map(to : a[0 : N]) map(tofrom : sum) /* unmentioned */
    sum += 1;
}

static void leak(void) {
    double *a = ramp(N);
    for (int i = 0; i < 2; i++) {
#pragma omp target enter data map(to : a[0 : N]) /* leak */
    }
#pragma omp target
    a[0] = 1;
#pragma omp target exit data map(from : a[0 : N])
}

static void blocks(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
        double *block = omp_target_alloc(N * sizeof *a, 0); /* allocate */
        omp_target_memcpy(block, a, N * sizeof *a, 0, 0, 0, omp_get_initial_device()); /* copy */
#pragma omp target is_device_ptr(block) map(tofrom : sum)
        sum += block[step];
        if (step < STEPS - 1)
            omp_target_free(block, 0);
    }
}

static void twice(void) {
    double *a = ramp(N);
#pragma omp target map(to : a[0 : N]) map(tofrom : sum)
    sum += a[0];
#pragma omp target map(to : a[0 : N]) map(tofrom : sum) /* twice */
    sum += a[1];
}

static void regions(void) {
    double *a = ramp(N);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target data map(to : a[0 : N]) /* regions */
#pragma omp target map(tofrom : sum)
        sum += a[step];
    }
}

static void chunks(void) {
    enum { CHUNK = N / 50 };
    double *a = ramp(N);
#pragma omp target data map(alloc : a[0 : N])
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < N; i += CHUNK) {
#pragma omp target update to(a[i : CHUNK]) /* chunks */
        }
#pragma omp target map(tofrom : sum)
        sum += a[step];
    }
}

static void settles(void) {
    double *a = ramp(100 * N);
#pragma omp target data map(alloc : a[0 : 100 * N])
    for (int step = 0; step < 2 * STEPS; step++) {
        a[0] = step < STEPS ? step : STEPS;
#pragma omp target update to(a[0 : 100 * N]) /* settles */
#pragma omp target
        (void)*(volatile double *)a;
    }
}

static void send_settings(int times) {
    double settings[4] = {1, 2, 3, 4};
#pragma omp target data map(to : settings)
    for (int step = 0; step < times; step++) {
#pragma omp target update to(settings) /* often */
        if (step % N == 0 || step == times - 1) {
#pragma omp target
            (void)*(volatile double *)settings;
        }
    }
}

static void often(void) { send_settings(200 * N); }
static void seldom(void) { send_settings(STEPS); }

/* The clauses are needed in two of the steps. */
static void sometimes(void) {
    double *a = ramp(N), *b = ramp(N);
    for (int step = 0; step < STEPS; step++) {
        b[0] = step;
#pragma omp target data map(to : b[0 : N])
        {
#pragma omp target map(tofrom : a[0 : N])
            a[step] += step % 5 == 4;
            if (step % 5 == 4) {
#pragma omp target map(tofrom : sum)
                sum += b[0];
            }
        }
    }
}

static void ranked(void) {
    enum { LARGE = 1000 * N };
    double *small = ramp(N), *large = ramp(LARGE);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(to : small[0 : N], large[0 : LARGE]) map(tofrom : sum)
        sum += small[step] + large[step];
    }
}

int main(int argc, char **argv) {
    return !(CASE(resend) || CASE(always) || CASE(refetch) || CASE(bounce) || CASE(read_only) ||
             CASE(refill) || CASE(overwrite) || CASE(too_late) || CASE(bystander) ||
             CASE(unmentioned) || CASE(leak) || CASE(blocks) || CASE(twice) || CASE(regions) ||
             CASE(chunks) || CASE(settles) || CASE(often) || CASE(seldom) || CASE(sometimes) ||
             CASE(ranked));
}
