/* Small and large functions, indirect calls and copies of varying size, with known counts. */
#include <string.h>

int twice(int n) { return n * 2; }
int thrice(int n) { return n * 3; }
int (*volatile pick[2])(int) = {twice, thrice};
char buffer[64];

/* More than ten statements make clang hash a function with MD5. Each level adds some. */
#define STEP(n, k)                                                                                 \
    if ((n) % (k) == 0 && (n) > 2)                                                                 \
        total += (k);
#define LARGE(name, extra)                                                                         \
    __attribute__((noinline)) int name(int n) {                                                    \
        int total = 0;                                                                             \
        STEP(n, 2) STEP(n, 3) STEP(n, 5) extra return total;                                       \
    }
LARGE(large1, STEP(n, 7))
LARGE(large2, STEP(n, 7) STEP(n, 7))
LARGE(large3, STEP(n, 7) STEP(n, 7) STEP(n, 7))
LARGE(large4, while (total > 99) total--;)
LARGE(large5, for (; total > 99;) total--;)

int main(int argc, char **argv) {
    int sum = 0;
    for (int i = 0; i < 100; i++) {
        sum += pick[i % 10 == 0](i) + large1(i) + large2(i) + large3(i) + large4(i) + large5(i);
        memcpy(buffer, argv[0], (size_t)(i % 2 + argc));
    }
    return sum == 0;
}
