/* Programs that hold several cases, of which the first argument picks one. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1000, STEPS = 10 };

#define CASE(name) (strcmp(argv[1], #name) == 0 && (name(), 1))

static inline double *ramp(int n) {
    double *values = (double *)malloc(n * sizeof *values);
    for (int i = 0; i < n; i++)
        values[i] = i;
    return values;
}
