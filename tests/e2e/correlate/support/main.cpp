#include "shared.h"

int unreferenced(int value) { return value ? 1 : 2; }

int main(int argument_count, char **) {
    numbers::Sum<int> sum;
    auto add_twice = [&](int value) { sum.add(2 * value); };
    for (int i = 0; i < 10 * argument_count; i++)
        add_twice(i);
    return sum.total + other_unit(7) == 0;
}
