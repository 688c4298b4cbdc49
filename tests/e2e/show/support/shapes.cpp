// Has every kind of value site: virtual calls, calls through pointers, and copies of varying size.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct Shape {
    virtual int area(int size) const = 0;
};

struct Square : Shape {
    int area(int size) const override { return size * size; }
};

namespace {
struct Line : Shape {
    int area(int) const override { return 0; }
};
} // namespace

static Square square;
static Line line;
static int twice(int number) { return 2 * number; }
static int (*volatile step)(int);
char source[64], target[64];

int never_called(int number) { return number > 3 ? number : -number; }

__attribute__((noinline)) static const Shape *pick(int round, int period) {
    if (round % period)
        return &square;
    return &line;
}

// Usage: shapes PERIOD
int main(int, char **arguments) {
    int period = atoi(arguments[1]);
    int total = 0;
    for (int round = 0; round < 100 * period; round++) {
        step = round % 7 ? twice : toupper;
        total += pick(round, period)->area(round) + step(round);
        memcpy(target, source, round % (3 * period));
    }
    return total == 0;
}
