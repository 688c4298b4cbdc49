/* Diffs and exclusion markers, against made-up inputs whose answers are known. */
#include "coverage/select/diff.h"
#include "coverage/select/markers.h"
#include "report/format.h"
#include "support/random.h"
#include "support/unit.h"

enum { LINE_LIMIT = 200 };

static pt_error *parse(const char *text, pt_diff *diff) {
    return pt_diff_parse(pt_bytes_of_string(pt_string_of(text)), diff);
}

/* Writes one hunk whose lines look like headers, and returns the line after it. */
static uint32_t put_random_hunk(pt_output *text, uint64_t *seed, uint32_t first, bool *added) {
    static const char *const contents[] = {"x", "", "++ b/other.c", "-- a/other.c", "@@ -1 +1 @@"};
    PT_SCOPED(pt_output_free) pt_output body = {0};
    const char *newline = random_below(seed, 2) ? "\n" : "\r\n";
    uint32_t old_count = 0;
    uint32_t number = first;
    for (uint64_t left = 1 + random_below(seed, 12); left; left--) {
        char sign = " +-"[random_below(seed, 3)];
        pt_putf(&body, "%c%s%s", sign, contents[random_below(seed, PT_COUNT_OF(contents))],
                newline);
        added[number] |= sign == '+';
        number += sign != '-';
        old_count += sign != '+';
    }
    pt_putf(text, "@@ -1,%u +%u,%u @@ context%s", old_count, first, number - first, newline);
    pt_put_bytes(text, body.data, body.size);
    return number;
}

UNIT_TEST(a_diff_gives_exactly_its_added_lines) {
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round;
        bool added[LINE_LIMIT] = {false};
        PT_SCOPED(pt_output_free) pt_output text = {0};
        pt_put(&text, "Subject: a patch\n---\n--- a/dir/f.c\n+++ b/dir/f.c\n");
        for (uint32_t line = 1; line < LINE_LIMIT - 40;)
            line = put_random_hunk(&text, &seed, line + (uint32_t)random_below(&seed, 20), added);
        pt_put(&text, "-- \n2.39\n");

        PT_SCOPED(pt_diff_free) pt_diff diff = {0};
        assert_ok(pt_diff_parse((pt_bytes){(const uint8_t *)text.data, text.size}, &diff));
        assert_int_equal(diff.files.count, 1);
        assert_string_equal(diff.files.items[0].path, "dir/f.c");
        bool found[LINE_LIMIT] = {false};
        for (size_t i = 0; i < diff.ranges.count; i++)
            for (uint32_t j = diff.ranges.items[i].first; j <= diff.ranges.items[i].last; j++)
                found[j] = true;
        assert_memory_equal(found, added, sizeof added);
    }
}

UNIT_TEST(names_lose_their_quotes_and_dates) {
    PT_SCOPED(pt_diff_free) pt_diff diff = {0};
    assert_ok(parse("--- /dev/null\n+++ \"b/\\303\\251\\t\\\".c\"\n@@ -0,0 +1 @@\n+x\n"
                    "--- b/a b.c\t2020-01-01\n+++ b/a b.c\t2020-01-02\n@@ -1 +1 @@\n-x\n+y\n"
                    "--- a/gone.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n",
                    &diff));
    assert_int_equal(diff.files.count, 2);
    assert_string_equal(diff.files.items[0].path, "\303\251\t\".c");
    assert_string_equal(diff.files.items[1].path, "b/a b.c");
}

UNIT_TEST(bad_diffs_are_refused) {
    static const char *const cases[][2] = {
        {"1c1\n< a\n---\n> b\n", "not a unified diff"},
        {"@@ -1 +1 @@\n-a\n+b\n", "line 1: a hunk comes before"},
        {"--- a\n+++ b\n@@ -1 +4294967295 @@\n", "line 3: a hunk must start"},
        {"--- a\n+++ b\n@@ -1 +1 @@\n+a\n+b\n", "line 5: the hunk does not have"},
        {"--- a\n+++ b\n@@ -1 +1 @@\n-a\n", "truncated"},
        {"--- a\n+++ b\n@@@ -1 -1 +1 @@@\n", "combined diff"},
    };
    for (size_t i = 0; i < PT_COUNT_OF(cases); i++) {
        PT_SCOPED(pt_diff_free) pt_diff diff = {0};
        assert_error(parse(cases[i][0], &diff), cases[i][1]);
    }
}

/* `expected` has a digit per line: 1 for an excluded line, 2 for its branches, 3 for both. */
static void assert_markers(const char *source, const char *expected, size_t unstopped) {
    uint8_t flags[LINE_LIMIT] = {0};
    uint32_t last_line = (uint32_t)strlen(expected);
    assert_int_equal(pt_apply_markers(pt_string_of(source), flags, last_line), unstopped);
    for (uint32_t line = 1; line <= last_line; line++)
        assert_int_equal(flags[line], expected[line - 1] - '0');
    assert_int_equal(flags[last_line + 1], 0);
}

UNIT_TEST(markers_exclude_lines_and_sections) {
    assert_markers("\nLCOV_EXCL_LINE\nLCOV_EXCL_BR_LINE\nLCOV_EXCL_LINES\n", "0120", 0);
    assert_markers("LCOV_EXCL_START\nLCOV_EXCL_BR_START\nLCOV_EXCL_STOP\nLCOV_EXCL_BR_STOP", "1320",
                   0);
    assert_markers("LCOV_EXCL_START LCOV_EXCL_STOP\n", "10", 0);
    assert_markers("LCOV_EXCL_STOP\nLCOV_EXCL_START\n\n", "000", 2);
    assert_markers("LCOV_EXCL_START\n\n\n\nLCOV_EXCL_STOP", "11", 0);
}

UNIT_TEST(rounding_never_hides_a_miss_or_a_hit) {
    assert_string_equal(pt_format_percent((pt_ratio){100000, 99999}).text, "99.9%");
    assert_string_equal(pt_format_percent((pt_ratio){100000, 1}).text, "0.1%");
    assert_string_equal(pt_format_percent((pt_ratio){3, 2}).text, "66.7%");
    assert_string_equal(pt_format_percent((pt_ratio){0, 0}).text, "-");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_gives_exactly_its_added_lines),
        cmocka_unit_test(names_lose_their_quotes_and_dates),
        cmocka_unit_test(bad_diffs_are_refused),
        cmocka_unit_test(markers_exclude_lines_and_sections),
        cmocka_unit_test(rounding_never_hides_a_miss_or_a_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
