/* A small stack machine that counts Collatz steps. Usage: machine FIRST COUNT */
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    unsigned long stack[4];
    unsigned depth;
    unsigned next;
    unsigned long steps;
} machine;

typedef struct {
    void (*run)(machine *, unsigned long operand);
    unsigned long operand;
} instruction;

static unsigned long *top(machine *m) { return &m->stack[m->depth - 1]; }

static void duplicate(machine *m, unsigned long unused) {
    (void)unused;
    m->stack[m->depth] = *top(m);
    m->depth++;
}

static void add(machine *m, unsigned long n) { *top(m) += n; }
static void multiply(machine *m, unsigned long n) { *top(m) *= n; }
static void shift(machine *m, unsigned long n) { *top(m) >>= n; }
static void mask(machine *m, unsigned long n) { *top(m) &= n; }
static void count(machine *m, unsigned long n) { m->steps += n; }
static void jump(machine *m, unsigned long target) { m->next = (unsigned)target; }

static void jump_if_zero(machine *m, unsigned long target) {
    if (m->stack[--m->depth] == 0)
        jump(m, target);
}

enum { START = 0, EVEN = 10, END = 12 };

static const instruction collatz[END] = {
    [START] = {duplicate, 0},
    {shift, 1},
    {jump_if_zero, END},
    {count, 1},
    {duplicate, 0},
    {mask, 1},
    {jump_if_zero, EVEN},
    {multiply, 3},
    {add, 1},
    {jump, START},
    [EVEN] = {shift, 1},
    {jump, START},
};

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    unsigned long first = strtoul(argv[1], NULL, 10);
    unsigned long end = first + strtoul(argv[2], NULL, 10);
    unsigned long steps = 0;
    for (unsigned long n = first; n < end; n++) {
        machine m = {.stack = {n}, .depth = 1};
        while (m.next != END) {
            const instruction *current = &collatz[m.next++];
            current->run(&m, current->operand);
        }
        steps += m.steps;
    }
    printf("%lu steps\n", steps);
    return 0;
}
