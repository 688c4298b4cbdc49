#include "shared.h"

static int halve(int value) { return value % 2 ? value : value / 2; }

int other_unit(int rounds) {
    numbers::Sum<int> sum;
    while (rounds-- > 0)
        sum.add(halve(rounds));
    return sum.total;
}
