#include <proftally/firmware.h>

/* run.mjs supplies this. */
__attribute__((import_name("save"))) int save(void *context, const void *bytes, size_t size);

static int is_prime(int number) {
    if (number < 0)
        return is_prime(-number);
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return 0;
    return number > 1;
}

__attribute__((export_name("count_primes"))) int count_primes(int limit) {
    int count = 0;
    for (int number = 0; number < limit; number++)
        count += is_prime(number);
    return count;
}

__attribute__((export_name("write_profile"))) int write_profile(void) {
    return proftally_write(save, NULL);
}
