#include "profile/analysis/overlap.h"
#include "support/random.h"
#include "support/unit.h"

#include <math.h>

/* Profiles of one seed differ only by `scale`. Those of two share some names, hashes and sizes. */
static void make_profile(uint64_t seed, uint64_t scale, pt_profile *profile) {
    for (uint64_t md5 = 1; md5 < 40; md5 += 1 + random_below(&seed, 2)) {
        pt_symbol *symbol = pt_profile_add_symbol(profile, md5, pt_string_of("function"));
        assert_non_null(symbol);
        pt_function *function = pt_profile_add_function(profile, symbol, random_below(&seed, 2));
        assert_non_null(function);
        function->counter_count = 2 + (uint32_t)random_below(&seed, 2);
        function->counters = PT_ARENA_NEW(&profile->arena, uint64_t, function->counter_count);
        assert_non_null(function->counters);
        for (size_t i = 0; i < function->counter_count; i++)
            function->counters[i] = scale * (random_next(&seed) >> (24 + random_below(&seed, 40)));
    }
}

static pt_overlap overlap_of(uint64_t base_seed, uint64_t test_seed, uint64_t test_scale) {
    PT_SCOPED(pt_profile_free) pt_profile base = {0};
    PT_SCOPED(pt_profile_free) pt_profile test = {0};
    make_profile(base_seed, 1, &base);
    make_profile(test_seed, test_scale, &test);
    pt_overlap overlap;
    assert_ok(pt_overlap_profiles(&base, &test, &(pt_overlap_options){0}, &overlap));
    assert_int_equal(overlap.shared_count + overlap.mismatched_count + overlap.unique_count,
                     test.functions.count);
    return overlap;
}

UNIT_TEST(proportional_profiles_overlap_fully) {
    for (uint64_t seed = 0; seed < 200; seed++)
        assert_true(fabs(overlap_of(seed, seed, 1 + seed * 80000).shared.counters - 1) < 1e-9);
}

UNIT_TEST(overlap_is_symmetric_and_shares_never_pass_the_whole) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        pt_overlap there = overlap_of(seed, seed + 1, 1);
        pt_overlap back = overlap_of(seed + 1, seed, 1);
        assert_true(fabs(there.shared.counters - back.shared.counters) < 1e-9);
        assert_true(there.shared.counters + there.mismatched.counters + there.unique.counters <
                    1 + 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(proportional_profiles_overlap_fully),
        cmocka_unit_test(overlap_is_symmetric_and_shares_never_pass_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
