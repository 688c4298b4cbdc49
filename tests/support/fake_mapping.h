/*
 * Builds small binaries with any coverage mapping, for cases that no compiler produces on demand.
 */
#ifndef PT_TESTS_FAKE_MAPPING_H
#define PT_TESTS_FAKE_MAPPING_H

#include "base/output.h"
#include "coverage/llvm/mapping.h"

#define FAKE_COUNTER(id) ((uint64_t)(id) << 2 | 1)
#define FAKE_DIFFERENCE(id) ((uint64_t)(id) << 2 | 2)
#define FAKE_SUM(id) ((uint64_t)(id) << 2 | 3)
#define FAKE_KIND(kind) ((uint64_t)(kind) << 3)
#define FAKE_EXPANSION(part) ((uint64_t)(part) << 3 | 4)

/* Zero-initialise it. All functions are in "/fake.c", which is file 1. */
typedef struct {
    uint32_t version; /* as stored; 0 for the newest */
    pt_string table;  /* optional: another encoded table of file names */
    pt_output functions, mapping, binary;
    pt_profile profile;
} fake_binary;

/* Appends numbers to the mapping of the next function. */
#define FAKE_PUT(fake, ...)                                                                        \
    fake_put_numbers(&(fake)->mapping, (const uint64_t[]){__VA_ARGS__},                            \
                     sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

void fake_put_numbers(pt_output *output, const uint64_t *numbers, size_t count);

/* Ends the function, and gives it counters and an MC/DC bitmap in the profile. */
void fake_end_function(fake_binary *fake, const uint64_t *counters, size_t counter_count,
                       pt_bytes bitmap);

/* Loads the binary alone. Free `*mapping` after a failure too. */
pt_error *fake_load_mapping(fake_binary *fake, pt_coverage_mapping **mapping);

pt_error *fake_load(fake_binary *fake, const pt_evaluation_options *options, pt_coverage *coverage);

void fake_binary_free(fake_binary *fake);

#endif
