/* Built twice, with names of equal length, so that each lands at the other's addresses. */
#pragma omp declare target
int GLOBAL[4];
#pragma omp end declare target

void work(void) {
    int LOCAL[8] = {0};
#pragma omp target map(tofrom : LOCAL)
    LOCAL[0] = GLOBAL[0];
}
