/* Copies whose sizes and owners are known. */
#include "cases.h"

typedef struct {
    double *values;
    int size;
} vector;
#pragma omp declare mapper(vector v) map(v, v.values[0 : v.size])

struct grid {
    int cells[50];
    int unmapped[50];
    double *pointee;
};

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *address, int device);

static void clear_first(double *parameter) {
#pragma omp target
    parameter[0] = 0;
}

int main(void) {
    double *a = ramp(N); /* a */
    struct grid grid = {.pointee = ramp(10)};
    int small[4] = {0}, host = omp_get_initial_device(), last = omp_get_num_devices() - 1;
#pragma omp target data map(to : a[0 : N]) /* region */
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(from : grid.cells) map(to : grid.pointee[0 : 10]) firstprivate(small)
        grid.cells[0] = a[0] + grid.pointee[0] + small[0];
#pragma omp target update from(a[0 : 5]) /* update */
    }

    vector *many = malloc(N * sizeof *many);
    for (int i = 0; i < N; i++)
        many[i] = (vector){ramp(3), 3};
#pragma omp target map(tofrom : many[0 : N])
    many[1].values[2] = 0;

    double *pinned = llvm_omp_target_alloc_host(8 << 20, 0);
#pragma omp target data map(from : pinned[0 : 1])
    clear_first(pinned);
    llvm_omp_target_free_host(pinned, 0);

    double *block = omp_target_alloc(800, last); /* block */
    omp_target_memcpy(block, a, 800, 0, 0, last, host);
#pragma omp target device(last) is_device_ptr(block)
    block[0] = 1;
    size_t volume[] = {2, 5}, origin[] = {0, 0}, shape[] = {10, 10};
    omp_target_memcpy_rect(a, block, 8, 2, volume, origin, origin, shape, shape, host, last);
    omp_target_associate_ptr(a, block, 800, 0, last);
#pragma omp target update device(last) from(a[0 : 4 : 2])
    omp_target_disassociate_ptr(a, last);
    omp_target_free(block, last);
}
