/* Well-written offloading that a careless analysis would find fault with. */
#include "cases.h"

/* The sum goes to the device as zero on every step, and the last step changes nothing. */
static void solver(void) {
    double *u = ramp(N), change = 1;
#pragma omp target data map(to : u[0 : N])
    while (change > 0) {
        change = 0;
#pragma omp target teams distribute parallel for reduction(+ : change)
        for (int i = 0; i < N; i++) {
            change += u[i] > 16;
            u[i] = u[i] > 16 ? u[i] / 2 : u[i];
        }
#pragma omp target update from(u[0 : N])
    }
}

/* The halos stay zero throughout, and nothing reads the last one sent. */
static void halos(void) {
    enum { ROW = 100 };
    double *grid = calloc(N, sizeof *grid);
#pragma omp target data map(tofrom : grid[0 : N])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target
        grid[N / 2] += 1;
#pragma omp target update from(grid[ROW : ROW])
        memcpy(grid + N - ROW, grid + ROW, ROW * sizeof *grid);
#pragma omp target update to(grid[N - ROW : ROW])
    }
}

/* Two variables with the same content, the second at the address of the first. */
static void reused_address(void) {
    static double storage[N];
    double *first = storage, *second = storage, sum = 0;
#pragma omp target map(to : first[0 : N]) map(tofrom : sum)
    sum += first[1];
#pragma omp target map(to : second[0 : N]) map(tofrom : sum)
    sum += second[1];
}

static void every_device(void) {
    double *table = ramp(N), *state = ramp(N);
    for (int device = 0; device < omp_get_num_devices(); device++) {
#pragma omp target device(device) map(to : table[0 : N]) map(tofrom : state[0 : N])
        state[device] += table[N - 1];
    }
}

/* The host resets a result to what it first sent, after the device has changed it. */
static void reset_histogram(void) {
    int bins[N] = {0};
#pragma omp target data map(alloc : bins)
    for (int step = 0; step < STEPS; step++) {
        memset(bins, 0, sizeof bins);
#pragma omp target update to(bins)
#pragma omp target
        bins[step]++;
#pragma omp target update from(bins)
    }
}

/* Only one byte, in the middle, differs from step to step. */
static void small_change(void) {
    double *input = ramp(100 * N), sum = 0;
#pragma omp target data map(alloc : input[0 : 100 * N])
    for (int step = 0; step < STEPS; step++) {
        ((char *)input)[345678]++;
#pragma omp target update to(input[0 : 100 * N])
#pragma omp target map(tofrom : sum)
        sum += input[step];
    }
}

static void pipeline(void) {
    double *data = ramp(STEPS * N);
#pragma omp target enter data map(alloc : data[0 : STEPS * N])
    for (int at = 0; at < STEPS * N; at += N) {
#pragma omp target update to(data[at : N]) nowait depend(out : data[at])
#pragma omp target nowait depend(inout : data[at])
        data[at] += 1;
#pragma omp target update from(data[at : N]) nowait depend(in : data[at])
    }
#pragma omp taskwait
#pragma omp target exit data map(delete : data[0 : STEPS * N])
}

/* No kernel names the rows. */
static void jagged(void) {
    double *storage[STEPS], **rows = storage, sum = 0;
    for (int i = 0; i < STEPS; i++)
        rows[i] = ramp(N);
#pragma omp target enter data map(to : rows[0 : STEPS])
    for (int i = 0; i < STEPS; i++) {
#pragma omp target enter data map(to : rows[i][0 : N])
    }
#pragma omp target map(tofrom : sum)
    sum = rows[3][4];
    for (int i = 0; i < STEPS; i++) {
#pragma omp target exit data map(release : rows[i][0 : N])
    }
#pragma omp target exit data map(release : rows[0 : STEPS])
}

typedef struct {
    double *values;
    long size, settings[20];
} field;
#pragma omp declare mapper(field f) map(f, f.values[0 : f.size])

/* libomptarget never frees the struct, and copies it back unchanged. */
static void mapper(void) {
    field f = {ramp(N), N, {1, 2, 3}};
#pragma omp target map(tofrom : f)
    f.values[0] += 1;
}

#pragma omp declare target
double weights[N];
static double weigh(int i) { return weights[i]; }
#pragma omp end declare target

static void global(void) {
    double sum = 0;
    weights[1] = 2;
#pragma omp target update to(weights)
#pragma omp target map(tofrom : sum)
    sum = weigh(1);
}

/* As with cuBLAS, the work is done on device addresses and outside any target region. */
static void native_library(void) {
    double *in = ramp(N), *out = ramp(N);
#pragma omp target data map(to : in[0 : N]) map(from : out[0 : N])
#pragma omp target data use_device_ptr(in, out)
    memcpy(out, in, N * sizeof *in);
}

static void blocks(void) {
    size_t size = N * sizeof(double);
    int host = omp_get_initial_device(), last = omp_get_num_devices() - 1;
    double *in = ramp(N), *out = ramp(N);
    double *first = omp_target_alloc(size, 0), *second = omp_target_alloc(size, last);
    omp_target_memcpy(first, in, size, 0, 0, 0, host);
    omp_target_memcpy(second, first, size, 0, 0, last, 0);
    omp_target_memcpy(out, second, size, 0, 0, host, last);
    omp_target_free(first, 0);
    omp_target_free(second, last);
}

static void private_array(void) {
    double scratch[N] = {1}, sum = 0;
    for (int step = 0; step < STEPS; step++) {
#pragma omp target firstprivate(scratch) map(tofrom : sum)
        sum += scratch[step]++;
    }
}

/* The kernel reaches the section through a pointer to before its start. */
static void section(void) {
    double *data = ramp(N), *alias = data, sum = 0;
#pragma omp target data map(to : data[N / 2 : N / 2])
#pragma omp target map(tofrom : sum)
    sum = alias[N / 2];
}

/* A sum that starts at zero and a flag that is never set travel with each of many kernels. */
static void scalars(void) {
    for (int step = 1; step <= 20 * N; step++) {
        long sum = 0;
        int failed = 0;
#pragma omp target map(tofrom : sum, failed)
        {
            sum += step;
            failed |= step < 0;
        }
    }
}

int main(int argc, char **argv) {
    return !(CASE(solver) || CASE(halos) || CASE(reused_address) || CASE(every_device) ||
             CASE(reset_histogram) || CASE(small_change) || CASE(pipeline) || CASE(jagged) ||
             CASE(mapper) || CASE(global) || CASE(native_library) || CASE(blocks) ||
             CASE(private_array) || CASE(section) || CASE(scalars));
}
