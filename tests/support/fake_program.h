/* A made-up instrumented program, whose runs give raw profiles with counts that a test knows. */
#ifndef PT_TESTS_FAKE_PROGRAM_H
#define PT_TESTS_FAKE_PROGRAM_H

#include "base/output.h"

enum { FAKE_MAX_FUNCTIONS = 24, FAKE_MAX_COUNTERS = 12 };

typedef struct {
    char name[32];
    uint64_t hash;
    uint32_t counter_count;
    bool has_bitmap;    /* of one byte, from raw version 9 on */
    bool has_call_site; /* whose targets are the program's functions */
} fake_function;

typedef struct {
    unsigned version;
    unsigned pointer_size;
    bool big_endian;
    size_t function_count;
    fake_function functions[FAKE_MAX_FUNCTIONS];
} fake_program;

/* One run's counts, or a sum of them. */
typedef struct {
    uint64_t counters[FAKE_MAX_FUNCTIONS][FAKE_MAX_COUNTERS];
    uint64_t calls[FAKE_MAX_FUNCTIONS][FAKE_MAX_FUNCTIONS]; /* by caller and target */
    uint8_t bitmaps[FAKE_MAX_FUNCTIONS];
} fake_counts;

/* Programs with different `number`s share no function names. */
fake_program fake_program_new(uint64_t *seed, unsigned number, unsigned version);

/* Appends the raw profile of a random run, at a random address, and adds its counts to `sum`. */
void fake_program_run(const fake_program *program, uint64_t *seed, uint64_t weight,
                      fake_counts *sum, pt_output *raw);

#endif
