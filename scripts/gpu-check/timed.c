/* Prints the seconds that its sends, its kernel and its fetches take, each waited for alone. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1 << 20, COPIES = 20, ROUNDS = 20000000 };

int main(void) {
    double *data = malloc(COUNT * sizeof *data), sends = 0, kernel = 0, fetches = 0;
    for (int i = 0; i < COUNT; i++)
        data[i] = i;
#pragma omp target data map(to : data[0 : COUNT])
    {
        for (int i = 0; i < COPIES; i++) {
            data[0] = i + 1;
            sends -= omp_get_wtime();
#pragma omp target update to(data[0 : COUNT])
            sends += omp_get_wtime();
        }
        kernel -= omp_get_wtime();
#pragma omp target
        for (int i = 0; i < ROUNDS; i++)
            data[1] = (data[1] * 0.5) + i;
        kernel += omp_get_wtime();
        for (int i = 0; i < COPIES; i++) {
            fetches -= omp_get_wtime();
#pragma omp target update from(data[0 : COUNT])
            fetches += omp_get_wtime();
        }
    }
    printf("%f %f %f\n", sends, kernel, fetches);
}
