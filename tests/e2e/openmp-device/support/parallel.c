#pragma omp declare target
__attribute__((noinline)) int is_odd(int number) { return number & 1; }
#pragma omp end declare target

long count_odd(void) {
    long count = 0;
#pragma omp target parallel for reduction(+ : count) num_threads(4)
    for (int number = 0; number < 1000000; number++)
        count += is_odd(number);
    return count;
}
