#ifndef PT_TESTS_FUZZ_H
#define PT_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* Each fuzz target defines this, and returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
