/* Jacobi iteration on a resident grid, with a residual at each step and a snapshot now and then. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 1024, CELLS = SIDE * SIDE, STEPS = 400, SNAPSHOT_STEPS = 50 };

int main(void) {
    double *now = calloc(CELLS, sizeof(double)), *next = calloc(CELLS, sizeof(double));
    for (int i = 0; i < SIDE; i++)
        now[i] = next[i] = sin(3.14159 * i / SIDE);

#pragma omp target data map(to : now[0 : CELLS], next[0 : CELLS])
    for (int step = 1; step <= STEPS; step++) {
        double residual = 0;
#pragma omp target teams distribute parallel for reduction(+ : residual)
        for (int row = 1; row < SIDE - 1; row++) {
            for (int i = (row * SIDE) + 1; i < ((row + 1) * SIDE) - 1; i++) {
                next[i] = (now[i - 1] + now[i + 1] + now[i - SIDE] + now[i + SIDE]) / 4;
                residual += fabs(next[i] - now[i]);
            }
        }
        double *older = now;
        now = next;
        next = older;
        if (step % SNAPSHOT_STEPS == 0) {
#pragma omp target update from(now[0 : CELLS])
            printf("%d %g %g\n", step, residual, now[(5 * SIDE) + (SIDE / 2)]);
        }
    }
}
