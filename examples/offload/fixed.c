/* wasteful.c, with the arrays kept on the device for the whole run. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512, CELLS = SIDE * SIDE, STEPS = 50 };

static void diffuse(const double *now, double *next, const double *rate) {
#pragma omp target teams distribute parallel for
    for (int i = SIDE; i < CELLS - SIDE; i++) {
        double around = now[i - 1] + now[i + 1] + now[i - SIDE] + now[i + SIDE];
        next[i] = now[i] + rate[i] * (around - 4 * now[i]);
    }
}

int main(void) {
    double *heat = calloc(CELLS, sizeof(double));
    double *spare = calloc(CELLS, sizeof(double));
    double *rate = calloc(CELLS, sizeof(double));
    for (int i = 0; i < CELLS; i++)
        rate[i] = i % SIDE < SIDE / 2 ? 0.1 : 0.2;
    heat[CELLS / 2 + SIDE / 2] = 1000;

#pragma omp target data map(tofrom : heat[0 : CELLS]) map(to : spare[0 : CELLS], rate[0 : CELLS])
    for (int step = 0; step < STEPS; step += 2) {
        diffuse(heat, spare, rate);
        diffuse(spare, heat, rate);
    }
    printf("%f\n", heat[CELLS / 2 + SIDE / 2]);
}
