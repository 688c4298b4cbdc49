/* Every set of vector loops that this processor runs, against plain arithmetic. */
#include "support/unit.h"

#include "profile/raw/kernels.h"
#include "support/random.h"

#include <stdio.h>

enum { BLOCKS = 9, COUNTERS = BLOCKS * PT_BLOCK_COUNTERS, RECORD_SIZE = 72 };

static void check_adding(const pt_kernels *kernels, uint64_t seed) {
    uint64_t counters[COUNTERS] = {0};
    uint64_t sums[COUNTERS];
    uint64_t expected[COUNTERS];
    uint64_t expected_bits = 0;
    for (uint64_t left = seed % 12; left; left--)
        counters[random_below(&seed, COUNTERS)] = random_next(&seed) >> 2;
    for (size_t i = 0; i < COUNTERS; i++) {
        sums[i] = random_next(&seed) >> 2;
        expected[i] = sums[i] + counters[i];
        expected_bits |= counters[i];
    }
    uint8_t unaligned[1 + sizeof counters];
    memcpy(unaligned + 1, counters, sizeof counters);

    uint32_t used[BLOCKS];
    uint64_t bits = 0;
    size_t used_count = kernels->find_used_blocks(unaligned + 1, BLOCKS, used, &bits);
    kernels->add_blocks(sums, unaligned + 1, used, used_count);
    assert_int_equal(bits, expected_bits);
    assert_true(expected_bits || used_count == 0);
    assert_memory_equal(sums, expected, sizeof sums);
}

static void check_comparing(const pt_kernels *kernels) {
    uint8_t mask[4 * RECORD_SIZE];
    for (size_t i = 0; i < sizeof mask; i++)
        mask[i] = i % RECORD_SIZE / 8 == 5 ? 0 : 0xff;
    uint8_t a[11 * RECORD_SIZE] = {0};
    for (size_t changed = 0; changed < sizeof a; changed++) {
        uint8_t b[sizeof a] = {0};
        b[changed] = (uint8_t)(1U << changed % 8);
        assert_int_equal(kernels->equal_under_mask(a, b, sizeof a, (pt_bytes){mask, sizeof mask}),
                         mask[changed % sizeof mask] == 0);
    }
}

UNIT_TEST(all_kernels_agree_with_plain_loops) {
    const pt_kernels *kernels;
    const char *last = "none";
    for (size_t rank = 0; (kernels = pt_kernels_ranked(rank)); rank++) {
        printf("checking the %s kernels\n", last = kernels->name);
        for (uint64_t seed = 0; seed < 200; seed++)
            check_adding(kernels, seed);
        check_comparing(kernels);
    }
    assert_string_equal(last, "portable");
#ifdef __aarch64__
    assert_string_equal(pt_kernels_ranked(0)->name, "NEON");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_kernels_agree_with_plain_loops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
