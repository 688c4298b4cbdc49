/* Runs each function of a program and of its twin, and prints what the twin does. */
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>

enum { RUNS = 7, LOOP_LIMIT = 300 };

extern int (*measured_table[])(void), (*twin_table[])(void);
int items[2];
static uint64_t state;
static int is_twin, steps;
static jmp_buf stopped;

static int below(int limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % (unsigned)limit);
}

static int report(char kind, int number, int value) {
    if (is_twin)
        printf("%c %d %d\n", kind, number, value);
    return value;
}

/* Some conditions never hold and some always do, until a run has gone on for too long. */
int c(int number) {
    int tenths = steps++ < LOOP_LIMIT ? (int[]){0, 3, 5, 5, 10}[number % 5] : 5;
    return report('c', number, below(10) < tenths);
}

int choose(int number) { return report('s', number, below(5)); }
int hit(int probe) { return report('h', probe, 0); }
int work(int value) { return value; }
int *cell(void) { return items; }
__attribute__((noreturn)) void stop(void) { longjmp(stopped, 1); }

static uint64_t run(int (*function)(void), uint64_t seed) {
    state = seed;
    steps = 0;
    if (!setjmp(stopped))
        function();
    return state;
}

int main(void) {
    for (uint64_t i = 0; measured_table[i]; i++) {
        printf("f %d 0\n", (int)i);
        for (uint64_t seed = i * RUNS; seed < (i + 1) * RUNS; seed++) {
            is_twin = 0;
            uint64_t end = run(measured_table[i], seed);
            is_twin = 1;
            if (run(twin_table[i], seed) != end)
                return 1;
        }
    }
    return 0;
}
