/*
 * The three parts of coverage stand apart: a mapping, its evaluation, and the builder of the model.
 */
#include "coverage/builder.h"
#include "coverage/marks.h"
#include "os/parallel.h"
#include "report/export/export.h"
#include "support/fake_mapping.h"
#include "support/random.h"
#include "support/unit.h"

enum { PROFILE_COUNT = 1000, FUNCTION_COUNT = 3 };

/* Each function has `if (a && b)`, a macro use, and an `else` whose count is a difference. */
static void put_program(fake_binary *fake, uint64_t seed, uint64_t counts[FUNCTION_COUNT][2]) {
    for (uint64_t i = 0; i < FUNCTION_COUNT; i++) {
        FAKE_PUT(fake, 2, 1, 1, 1, FAKE_COUNTER(0), FAKE_COUNTER(1), 6, FAKE_COUNTER(0), 10 * i + 1,
                 1, 6, 2);
        FAKE_PUT(fake, FAKE_KIND(PT_REGION_DECISION), 3, 2, 1, 5, 0, 11);
        FAKE_PUT(fake, FAKE_KIND(PT_REGION_CONDITION), FAKE_COUNTER(1), FAKE_DIFFERENCE(0), 1, 2, 0,
                 0, 5, 0, 6);
        FAKE_PUT(fake, FAKE_KIND(PT_REGION_CONDITION), FAKE_COUNTER(1), FAKE_DIFFERENCE(0), 2, 0, 0,
                 0, 10, 0, 11);
        FAKE_PUT(fake, FAKE_EXPANSION(1), 1, 3, 0, 8, FAKE_DIFFERENCE(0), 2, 3, 0, 9);
        FAKE_PUT(fake, 1, FAKE_COUNTER(1), 90, 1, 0, 9);
        counts[i][1] = random_below(&seed, 3);
        counts[i][0] = counts[i][1] + random_below(&seed, 3);
        uint8_t bitmap = (uint8_t)random_below(&seed, 8);
        fake_end_function(fake, counts[i], 2, (pt_bytes){&bitmap, 1});
    }
}

static void put_json(const pt_coverage *coverage, pt_output *output) {
    assert_ok(pt_export_json(coverage, &(pt_export_options){0}, output, &(pt_totals){0}));
    pt_put_char(output, '\0');
}

static pt_error *evaluate_one_profile(void *mapping, size_t seed, unsigned worker) {
    (void)worker;
    static const pt_evaluation_options options = {.model.threads = 1};
    PT_SCOPED(fake_binary_free) fake_binary fake = {0};
    PT_SCOPED(pt_coverage_free) pt_coverage shared = {0}, fresh = {0};
    uint64_t counts[FUNCTION_COUNT][2];
    put_program(&fake, seed, counts);
    pt_profiled_binary binary = {.profile = &fake.profile};
    PT_TRY(pt_mapping_evaluate(mapping, &binary, 1, &options, &shared));
    PT_TRY(fake_load(&fake, &options, &fresh));

    bool is_right =
        binary.matched_count == FUNCTION_COUNT && shared.functions.count == FUNCTION_COUNT;
    for (size_t i = 0; is_right && i < FUNCTION_COUNT; i++) {
        const pt_coverage_function *function = shared.functions.items[i];
        is_right = function->count == counts[i][0] && function->regions[1].count == counts[i][1] &&
                   function->regions[2].count == counts[i][0] - counts[i][1] &&
                   function->decision_count == 1;
    }
    PT_SCOPED(pt_output_free) pt_output actual = {0}, expected = {0};
    put_json(&shared, &actual);
    put_json(&fresh, &expected);
    if (is_right && strcmp(actual.data, expected.data) == 0)
        return NULL;
    return pt_error_new(PT_ERROR_INCOMPATIBLE, "profile %zu gives %s", seed, actual.data);
}

UNIT_TEST(one_mapping_serves_a_thousand_profiles_on_many_threads) {
    PT_SCOPED(fake_binary_free) fake_binary fake = {0};
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping = NULL;
    put_program(&fake, 0, (uint64_t[FUNCTION_COUNT][2]){{0}});
    assert_ok(fake_load_mapping(&fake, &mapping));
    assert_ok(pt_parallel_for(4, PROFILE_COUNT, evaluate_one_profile, mapping));
    assert_ok(pt_mapping_decode(mapping));
    assert_ok(pt_parallel_for(4, PROFILE_COUNT, evaluate_one_profile, mapping));
}

static pt_error *exclude_line_three(void *unused, pt_marks *marks) {
    (void)unused;
    return pt_exclude_lines(marks, 3, 3, PT_EXCLUDES_LINES, "a test");
}

UNIT_TEST(a_source_without_mappings_or_profiles_feeds_the_builder) {
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    const pt_coverage_options options = {0};
    PT_SCOPED(pt_builder_free) pt_coverage_builder builder = pt_builder_start(&coverage, &options);
    pt_source_file *file, *again;
    assert_ok(pt_builder_add_file(&builder, pt_string_of("script.py"), true, &file));
    assert_ok(pt_builder_add_file(&builder, pt_string_of("script.py"), true, &again));
    assert_ptr_equal(file, again);

    /* A position is a column and a line. */
    pt_region regions[] = {{{1, 1}, {9, 1}, .count = 7}, {{1, 2}, {9, 3}, .count = 0}};
    pt_branch branch = {{4, 1}, {8, 1}, .true_count = 7, .kind = PT_REGION_BRANCH};
    pt_part parts[] = {{.file = file, .site = PT_NO_SITE}, {.first_region = 2, .first_branch = 1}};
    pt_coverage_function function = {.name = pt_string_of("work"),
                                     .part_count = 1,
                                     .region_count = 2,
                                     .branch_count = 1,
                                     .parts = parts,
                                     .regions = regions,
                                     .branches = &branch};
    pt_describe_function(&function);
    assert_ok(pt_builder_add_function(&builder, &function));
    assert_ok(pt_builder_finish(&builder));
    assert_ok(pt_mark_files(&coverage, exclude_line_three, NULL));

    PT_SCOPED(pt_output_free) pt_output lcov = {0};
    assert_ok(pt_export_lcov(&coverage, &(pt_export_options){0}, &lcov, &(pt_totals){0}));
    pt_put_char(&lcov, '\0');
    assert_string_equal(lcov.data,
                        "SF:script.py\nFN:1,work\nFNDA:7,work\nFNF:1\nFNH:1\nDA:1,7\nDA:2,0\n"
                        "BRDA:1,0,0,7\nBRDA:1,0,1,0\nBRF:2\nBRH:1\nLF:2\nLH:1\nend_of_record\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_mapping_serves_a_thousand_profiles_on_many_threads),
        cmocka_unit_test(a_source_without_mappings_or_profiles_feeds_the_builder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
