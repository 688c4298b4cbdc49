#include "base/path.h"
#include "coverage/marks.h"
#include "coverage/totals.h"
#include "report/numbers.h"
#include "support/fake_mapping.h"
#include "support/random.h"
#include "support/unit.h"

#include <stdio.h>

enum { LINE_COUNT = 40, MOST_REGIONS = 64 };

#define SKIPPED UINT64_MAX
#define FAKE PT_SCOPED(fake_binary_free) fake_binary
#define COVERAGE PT_SCOPED(pt_coverage_free) pt_coverage

static const pt_evaluation_options defaults = {0};

/* One instantiation. Its regions start and end at column 2, so column 5 tells of a whole line. */
typedef struct {
    uint32_t first[MOST_REGIONS], end[MOST_REGIONS];
    uint64_t counts[MOST_REGIONS];
    size_t count;
    uint64_t truth[LINE_COUNT + 1];
} random_function;

static void add_regions(random_function *function, uint64_t *seed, uint32_t first, uint32_t end,
                        bool may_skip) {
    uint64_t count = may_skip && random_below(seed, 5) == 0 ? SKIPPED : random_below(seed, 3);
    function->first[function->count] = first;
    function->end[function->count] = end;
    function->counts[function->count++] = count;
    for (uint32_t line = first; line < end; line++)
        function->truth[line] = count;
    for (uint32_t line = first + 1; count != SKIPPED && line < end; line++) {
        if (function->count == MOST_REGIONS || random_below(seed, 4))
            continue;
        uint32_t inner_end = line + 1 + (uint32_t)random_below(seed, end - line);
        add_regions(function, seed, line, inner_end, true);
        line = inner_end;
    }
}

/* Adds instantiations with unrelated regions, and gives what they add up to on each line. */
static void add_instantiations(fake_binary *fake, uint64_t seed, uint64_t *sums) {
    for (uint32_t line = 0; line <= LINE_COUNT; line++)
        sums[line] = SKIPPED;
    for (uint64_t left = 1 + random_below(&seed, 4); left; left--) {
        random_function function = {0};
        add_regions(&function, &seed, 1, LINE_COUNT, false);
        FAKE_PUT(fake, 1, 1, 0, function.count);
        for (size_t i = 0; i < function.count; i++)
            FAKE_PUT(fake,
                     function.counts[i] == SKIPPED ? FAKE_KIND(PT_REGION_SKIPPED) : FAKE_COUNTER(i),
                     function.first[i] - (i ? function.first[i - 1] : 0), 2,
                     function.end[i] - function.first[i], 2);
        fake_end_function(fake, function.counts, function.count, (pt_bytes){0});
        for (uint32_t line = 1; line < LINE_COUNT; line++)
            if (function.truth[line] != SKIPPED)
                sums[line] = function.truth[line] + (sums[line] == SKIPPED ? 0 : sums[line]);
    }
}

static void check_totals_against_lines(pt_view *view, const pt_coverage *coverage) {
    pt_ratio listed = {0};
    pt_line_walk walk = pt_walk_lines(view);
    for (uint32_t number = 1; number <= LINE_COUNT; number++) {
        pt_line line = pt_line_at(&walk, number);
        listed.count += line.mapped;
        listed.covered += line.count != 0;
    }
    pt_totals totals;
    assert_ok(pt_view_totals(view, coverage, &totals));
    assert_int_equal(totals.lines.count, listed.count);
    assert_int_equal(totals.lines.covered, listed.covered);
}

UNIT_TEST(instantiations_add_up_at_every_place) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        FAKE fake = {0};
        COVERAGE coverage = {0};
        PT_SCOPED(pt_view_free) pt_view view = {0};
        uint64_t sums[LINE_COUNT + 1];
        add_instantiations(&fake, seed, sums);
        assert_ok(fake_load(&fake, &defaults, &coverage));
        assert_ok(pt_view_file(&view, &coverage, coverage.files.items[0], PT_VIEW_SEGMENTS));
        pt_line_walk walk = pt_walk_lines(&view);
        for (uint32_t number = 1; number < LINE_COUNT; number++) {
            const pt_segment *in_force = pt_line_at(&walk, number + 1).wrapped;
            assert_int_equal(in_force->has_count ? in_force->count : SKIPPED, sums[number]);
        }
        check_totals_against_lines(&view, &coverage);
    }
}

static pt_error *exclude_by_bits(void *bits, pt_marks *marks) {
    for (uint32_t line = 1; line <= marks->file->last_line; line++)
        marks->flags[line] = *(uint64_t *)bits >> line & 1 ? PT_LINE_EXCLUDED : 0;
    return NULL;
}

UNIT_TEST(excluding_lines_changes_no_others) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        FAKE fake = {0};
        COVERAGE whole = {0}, cut = {0};
        PT_SCOPED(pt_view_free) pt_view whole_view = {0}, cut_view = {0};
        uint64_t sums[LINE_COUNT + 1], copy = seed, bits = random_next(&copy);
        add_instantiations(&fake, seed, sums);
        assert_ok(fake_load(&fake, &defaults, &whole));
        assert_ok(fake_load(&fake, &defaults, &cut));
        assert_ok(pt_mark_files(&cut, exclude_by_bits, &bits));
        assert_ok(pt_view_file(&whole_view, &whole, whole.files.items[0], PT_VIEW_SEGMENTS));
        assert_ok(pt_view_file(&cut_view, &cut, cut.files.items[0], PT_VIEW_SEGMENTS));
        pt_line_walk whole_walk = pt_walk_lines(&whole_view), cut_walk = pt_walk_lines(&cut_view);
        for (uint32_t number = 1; number <= LINE_COUNT; number++) {
            pt_line before = pt_line_at(&whole_walk, number), after = pt_line_at(&cut_walk, number);
            bool kept = !(bits >> number & 1);
            assert_int_equal(after.mapped, kept && before.mapped);
            assert_int_equal(after.count, kept ? before.count : 0);
        }
        check_totals_against_lines(&cut_view, &cut);
    }
}

UNIT_TEST(expressions_may_be_deep_but_not_cyclic) {
    enum { DEPTH = 200000 };
    FAKE deep = {0}, cyclic = {0};
    COVERAGE coverage = {0};
    FAKE_PUT(&deep, 1, 1, DEPTH);
    for (uint64_t i = 1; i <= DEPTH; i++)
        FAKE_PUT(&deep, i < DEPTH ? FAKE_SUM(i) : 0, FAKE_COUNTER(0));
    FAKE_PUT(&deep, 1, FAKE_SUM(0), 1, 1, 0, 9);
    fake_end_function(&deep, (const uint64_t[]){3}, 1, (pt_bytes){0});
    assert_ok(fake_load(&deep, &defaults, &coverage));
    assert_int_equal(coverage.functions.items[0]->count, 3 * DEPTH);
    pt_coverage_free(&coverage);

    FAKE_PUT(&cyclic, 1, 1, 2, FAKE_SUM(1), 0, FAKE_DIFFERENCE(0), 0, 1, FAKE_SUM(0), 1, 1, 0, 9);
    fake_end_function(&cyclic, (const uint64_t[]){3}, 1, (pt_bytes){0});
    assert_error(fake_load(&cyclic, &defaults, &coverage), "cyclic");
}

UNIT_TEST(only_a_final_difference_stops_at_zero) {
    FAKE fake = {0};
    COVERAGE coverage = {0};
    FAKE_PUT(&fake, 1, 1, 2, FAKE_COUNTER(0), FAKE_COUNTER(1), FAKE_DIFFERENCE(0), FAKE_COUNTER(2));
    FAKE_PUT(&fake, 2, FAKE_SUM(1), 1, 1, 5, 1, FAKE_DIFFERENCE(0), 1, 1, 0, 9);
    fake_end_function(&fake, (const uint64_t[]){1, 3, 10}, 3, (pt_bytes){0});
    assert_ok(fake_load(&fake, &defaults, &coverage));
    assert_int_equal(coverage.functions.items[0]->regions[0].count, 8);
    assert_int_equal(coverage.functions.items[0]->regions[1].count, 0);
}

UNIT_TEST(macros_that_expand_each_other_form_no_loop) {
    FAKE fake = {0};
    COVERAGE coverage = {0};
    FAKE_PUT(&fake, 2, 1, 1, 0, 2, FAKE_COUNTER(0), 1, 1, 5, 1, FAKE_EXPANSION(1), 1, 1, 0, 9);
    FAKE_PUT(&fake, 2, FAKE_EXPANSION(0), 9, 1, 0, 9, FAKE_EXPANSION(1), 1, 1, 0, 9);
    fake_end_function(&fake, (const uint64_t[]){1}, 1, (pt_bytes){0});
    assert_ok(fake_load(&fake, &defaults, &coverage));
    assert_int_equal(coverage.functions.items[0]->regions[2].kind, PT_REGION_CODE);
    assert_int_equal(coverage.functions.items[0]->regions[3].kind, PT_REGION_CODE);
}

/* No compiler of those versions is at hand. Their tables have no compilation folder. */
UNIT_TEST(mappings_of_llvm_11_and_12_are_read) {
    for (uint32_t version = 3; version <= 4; version++) {
        FAKE fake = {.version = version};
        COVERAGE coverage = {0};
        FAKE_PUT(&fake, 2, 1, 0, 0, 1, FAKE_COUNTER(0), 1, 1, 5, 2, 1, FAKE_COUNTER(0), 1, 1, 0, 2);
        fake_end_function(&fake, (const uint64_t[]){4}, 1, (pt_bytes){0});
        assert_ok(fake_load(&fake, &defaults, &coverage));
        assert_int_equal(coverage.files.count, 2);
        assert_int_equal(coverage.functions.items[0]->count, 4);
    }
}

/* (a || b) && (c || d) && ... has two ways through each pair, and so a million paths here. */
UNIT_TEST(a_wide_decision_costs_only_its_executed_vectors) {
    enum { PAIRS = 20, PATHS = (2 << PAIRS) - 1 };
    static uint8_t bitmap[PATHS / 8 + 1];
    bitmap[0] = 1;
    bitmap[PATHS / 8] = 1 << (PATHS - 1) % 8;
    FAKE fake = {0};
    COVERAGE coverage = {0};
    FAKE_PUT(&fake, 1, 1, 0, 2 + 2 * PAIRS, FAKE_COUNTER(0), 1, 1, 99, 2);
    FAKE_PUT(&fake, FAKE_KIND(PT_REGION_DECISION), PATHS, 2 * PAIRS, 0, 1, 98, 2);
    for (uint64_t id = 0; id < 2 * PAIRS; id++) {
        uint64_t next_pair = id / 2 + 1 < PAIRS ? id / 2 * 2 + 3 : 0;
        FAKE_PUT(&fake, FAKE_KIND(PT_REGION_CONDITION), FAKE_COUNTER(0), FAKE_COUNTER(0), id + 1,
                 next_pair, id % 2 ? 0 : id + 2, 1, 1, 0, 2);
    }
    fake_end_function(&fake, (const uint64_t[]){2}, 1, (pt_bytes){bitmap, sizeof bitmap});
    assert_ok(fake_load(&fake, &defaults, &coverage));
    const pt_decision *decision = &coverage.functions.items[0]->decisions[0];
    assert_int_equal(decision->vector_count, 2);
    assert_memory_equal(decision->vectors, "\0\0\2\2", 4);
    assert_memory_equal(decision->vectors + 2 * PAIRS, "\1\2\1\2", 4);
    assert_true(decision->conditions[0].covered && !decision->conditions[1].covered);
}

UNIT_TEST(paths_are_cleaned) {
    static const char *const cases[][3] = {
        {"/a/b", "../c/./d.c", "/a/c/d.c"}, {"/a", "/x//y/", "/x/y"}, {"/", "../../x", "/x"},
        {".", "../../x/../y", "../../y"},   {"a", "..", ""},          {"", "a/../../b", "../b"},
    };
    for (size_t i = 0; i < PT_COUNT_OF(cases); i++) {
        PT_SCOPED(pt_output_free) pt_output path = {0};
        pt_put_clean_path(&path, pt_string_of(cases[i][0]), pt_string_of(cases[i][1]));
        pt_put_char(&path, '\0');
        assert_string_equal(path.data, cases[i][2]);
    }
}

UNIT_TEST(numbers_are_written_like_printf) {
    for (unsigned value = 0; value < 200000000; value += 1 + value / 5000) {
        char ours[PT_U64_DIGITS + 1], theirs[PT_U64_DIGITS + 1];
        pt_format_field(ours, value, '\0');
        snprintf(theirs, sizeof theirs, "%u", value);
        assert_string_equal(ours, theirs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instantiations_add_up_at_every_place),
        cmocka_unit_test(excluding_lines_changes_no_others),
        cmocka_unit_test(expressions_may_be_deep_but_not_cyclic),
        cmocka_unit_test(only_a_final_difference_stops_at_zero),
        cmocka_unit_test(macros_that_expand_each_other_form_no_loop),
        cmocka_unit_test(mappings_of_llvm_11_and_12_are_read),
        cmocka_unit_test(a_wide_decision_costs_only_its_executed_vectors),
        cmocka_unit_test(paths_are_cleaned),
        cmocka_unit_test(numbers_are_written_like_printf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
