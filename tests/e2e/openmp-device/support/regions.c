#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare target
__attribute__((noinline)) int weigh(int value) {
    if (value % 4 == 0)
        return rand() % 1 + 3;
    return 1;
}
#pragma omp end declare target

int main(int count, char **words) {
    int sum = weigh(1);
    for (int device = 0; device < 3; device++) {
#pragma omp target map(tofrom : sum) device(device)
        {
            for (int i = 0; i < 8; i++)
                sum += weigh(i) + 100 * !omp_is_initial_device();
        }
    }
    printf("%d\n", sum);
    if (count > 1 && words[1])
        abort();
    return 0;
}
