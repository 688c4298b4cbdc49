/* A seeded series of data constructs. A final kernel makes LLVM print its tables. */
#include "cases.h"

#pragma omp declare target
int global[10];
#pragma omp end declare target
int linked[30];
#pragma omp declare target link(linked)

typedef struct {
    double *values;
    int size;
} vector;
#pragma omp declare mapper(vector v) map(v, v.values[0 : v.size])

static struct {
    char tag;
    int first[25];
    int second[5];
    double *pointee;
} s;

#define STEP(number, directive)                                                                    \
    if (choice == (number)) {                                                                      \
        _Pragma(directive)                                                                         \
    }

static void step(int choice, int d, double *a, vector *v) {
    STEP(0, "omp target enter data device(d) map(to: a[0:N])")
    STEP(1, "omp target enter data device(d) map(always, to: a[0:N]) map(alloc: linked)")
    STEP(2, "omp target exit data device(d) map(from: a[0:N])")
    STEP(3, "omp target exit data device(d) map(release: a[5:10], linked)")
    STEP(4, "omp target exit data device(d) map(delete: a[0:N])")
    STEP(5, "omp target update device(d) to(a[10:20], global)")
    STEP(6, "omp target update device(d) from(a[0:N], v[1])")
    STEP(7, "omp target enter data device(d) map(to: v[0:3])")
    STEP(8, "omp target exit data device(d) map(from: v[0:3])")
    STEP(9, "omp target enter data device(d) map(to: s.first, s.second, s.pointee[0:N])")
    STEP(10, "omp target exit data device(d) map(from: s.first, s.second, s.pointee[0:N])")
    if (choice == 11) {
#pragma omp target device(d) map(tofrom : a[0 : N], global)
        a[0] += global[0];
    }
    if (choice == 12) {
#pragma omp target device(d) map(tofrom : v[0 : 3])
        v[2].values[0] += 1;
    }
}

int main(int argc, char **argv) {
    srand(atoi(argv[1]));
    double *arrays[8];
    for (int i = 0; i < 8; i++)
        arrays[i] = ramp(N);
    vector vectors[] = {{ramp(N), N}, {ramp(20), 20}, {ramp(30), 30}};
    s.pointee = ramp(N);
    for (int i = 0; i < 200; i++)
        step(rand() % 13, rand() % 2, arrays[rand() % 8], vectors);

    double *held = arrays[0];
#pragma omp target data device(0) map(ompx_hold, to : held[0 : N])
    {
        fputs("final tables\n", stderr);
#pragma omp target device(1)
        global[0]++;
        _Exit(0);
    }
}
