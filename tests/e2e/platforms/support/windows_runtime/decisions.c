/* Decisions in functions with and without unwind data, and among jump tables. An argument kills it.
 */
#include "system.h"

#define APART __attribute__((noinline))
static volatile int sink;

#define CASES(a, b)                                                                                \
    case 0:                                                                                        \
        sink = a && b;                                                                             \
        break;                                                                                     \
    case 1:                                                                                        \
        sink += a || b;                                                                            \
        break;                                                                                     \
    case 2:                                                                                        \
        sink ^= 5;                                                                                 \
        break;                                                                                     \
    case 3:                                                                                        \
        sink *= a && !b;                                                                           \
        break;                                                                                     \
    case 4:                                                                                        \
        sink -= 9;                                                                                 \
        break;

/* Each `n` shifts the bytes of the tables, which a decoder must not take for instructions. */
#define FUNCTIONS(n)                                                                               \
    APART void with_tables_##n(int i, int a, int b) {                                              \
        switch (i) { CASES(a, b) }                                                                 \
        __asm__ volatile(".fill " #n ", 1, 0x90");                                                 \
        switch (sink & 7) { CASES(b, a) }                                                          \
    }                                                                                              \
    APART int after_tables_##n(int a, int b) { return a && b; }                                    \
    APART int wide_##n(int i) { return i & 1 && i & 2 || i & 4 && i & 8 || i & 16; }
#define EACH(DO) DO(1) DO(2) DO(3) DO(5) DO(8) DO(13) DO(21) DO(34) DO(55) DO(89) DO(144) DO(233)
EACH(FUNCTIONS)

#define UNCOUNTED __attribute__((no_profile_instrument_function))
UNCOUNTED static void end(int is_killed) {
    if (is_killed)
        TerminateProcess(GetCurrentProcess(), 7);
}

int main(int count, char **words) {
    for (int i = 0; i < 32; i++) {
#define CALL(n)                                                                                    \
    with_tables_##n(i % 5, i & 1, i & 2);                                                          \
    sink += after_tables_##n(i & 1, i & 2) + wide_##n(i + n % 2 * i);
        EACH(CALL)
        if (i > 3 && i < 9)
            sink++;
    }
    end(count > 1);
    return 7;
}
