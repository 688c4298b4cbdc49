/* Branches, macros and decisions of every kind that a mapping describes. */
#include "logic.h"

int never(int a, int b) { return a && b; }

int decide(int a, int b, int c) {
    if ((a && b) || c)
        return 1;
    if (SAME(a) != 0 || (BOTH(b, !c)))
        return 2;
    return a && 1 && b;
}

static int classify(int n) {
    CLAMP(n);
    switch (n) {
    case 0:
        return 10;
    case 1:
    case 2:
        break;
#if 0
    case 3:
#endif
    default:
        n = (n & 1 || n & 2) && (n & 4 || n & 8) ? 1 : 0;
    }
    return n;
}

int main(void) {
    for (int i = 0; i < 12000; i++) {
        decide(i & 1, i & 2, i % 8 == 4);
        classify(i % 16);
    }
    STOP();
}
