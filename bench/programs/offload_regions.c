/* 100,000 target regions that do next to nothing. The argument says what they map. */
#include <string.h>

enum { REGIONS = 100000, SIZE = 64 };

int main(int argc, char **argv) {
    const char *mapped = argc > 1 ? argv[1] : "";
    int count = 0;
    double in[SIZE], out[SIZE];
    for (int i = 0; i < SIZE; i++)
        in[i] = out[i] = i;

    if (strcmp(mapped, "scalar") == 0) {
        for (int i = 0; i < REGIONS; i++) {
#pragma omp target map(tofrom : count)
            count++;
        }
    } else if (strcmp(mapped, "arrays") == 0) {
        for (int i = 0; i < REGIONS; i++) {
#pragma omp target map(to : in) map(tofrom : out)
            out[0] += in[1];
        }
    } else {
        for (int i = 0; i < REGIONS; i++) {
#pragma omp target
            {
            }
        }
    }
}
