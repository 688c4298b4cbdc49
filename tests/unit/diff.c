/* Diffs, against made-up inputs whose answers are known. */
#include "coverage/select/diff.h"
#include "base/output.h"
#include "support/random.h"
#include "support/unit.h"

enum { LINE_LIMIT = 200 };

static pt_error *parse(const char *text, pt_diff *diff) {
    return pt_diff_parse(pt_bytes_of_string(pt_string_of(text)), diff);
}

/* The old line that `line` was, or 0 if it is new. */
static uint32_t origin_of(const pt_changed_file *file, uint32_t line) {
    const pt_diff_run *run = file->runs.items;
    for (; line > run->count; run++)
        line -= run->count;
    return run->old_line ? run->old_line + line - 1 : 0;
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
    pt_putf(text, "@@ -1,%u +%u,%u @@ context%s", old_count, first - (number == first),
            number - first, newline);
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
        for (uint32_t line = 1; line < LINE_LIMIT; line++)
            assert_int_equal(origin_of(diff.files.items, line) == 0, added[line]);
    }
}

UNIT_TEST(names_lose_their_quotes_and_dates) {
    PT_SCOPED(pt_diff_free) pt_diff diff = {0};
    assert_ok(parse("--- /dev/null\n+++ \"b/\\303\\251\\t\\\".c\"\n@@ -0,0 +1 @@\n+x\n"
                    "--- b/a b.c\t2020-01-01\n+++ b/a b.c\t2020-01-02\n@@ -1 +1 @@\n-x\n+y\n"
                    "--- a/gone.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n",
                    &diff));
    assert_int_equal(diff.files.count, 3);
    assert_true(diff.files.items[2].is_gone);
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
        {"--- a\n+++ a\n@@ -5 +5 @@\n-a\n+b\n@@ -1 +1 @@\n-a\n+b\n",
         "line 6: the hunk starts before"},
        {"--- a\n+++ a\n@@ -1 +1 @@\n-b\n+c\n--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n",
         "line 9: this patch does not follow"},
    };
    for (size_t i = 0; i < PT_COUNT_OF(cases); i++) {
        PT_SCOPED(pt_diff_free) pt_diff diff = {0};
        assert_error(parse(cases[i][0], &diff), cases[i][1]);
    }
}

typedef struct {
    uint32_t text, old_line; /* each line's text is a number of its own */
} model_line;

/* Edits `lines` at random, and appends the patch that does so, with one line of context or none. */
static size_t put_random_patch(pt_output *patch, uint64_t *seed, model_line *lines, size_t count,
                               uint32_t *next_text) {
    model_line edited[LINE_LIMIT];
    size_t new_count = 0;
    for (size_t i = 0; i <= count;) {
        size_t removed = random_below(seed, 6) ? 0 : random_below(seed, PT_MIN(count - i, 3) + 1);
        size_t added =
            random_below(seed, 6) || new_count + count > LINE_LIMIT - 4 ? 0 : random_below(seed, 4);
        size_t context = i + removed < count && random_below(seed, 2);
        if (removed || added)
            pt_putf(patch, "@@ -%zu,%zu +%zu,%zu @@\n", i + (removed + context > 0),
                    removed + context, new_count + (added + context > 0), added + context);
        for (size_t j = 0; j < removed; j++)
            pt_putf(patch, "-%u\n", lines[i++].text);
        for (size_t j = 0; j < added; j++) {
            edited[new_count++] = (model_line){*next_text, 0};
            pt_putf(patch, "+%u\n", (*next_text)++);
        }
        if ((removed || added) && context)
            pt_putf(patch, " %u\n", lines[i].text);
        if (i < count)
            edited[new_count++] = lines[i];
        i++;
    }
    memcpy(lines, edited, new_count * sizeof *lines);
    return new_count;
}

UNIT_TEST(a_series_of_patches_says_where_each_line_came_from) {
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round;
        model_line lines[LINE_LIMIT];
        uint32_t next_text = 1, name = 0;
        size_t count = 0;
        for (; count < 30; count++, next_text++)
            lines[count] = (model_line){next_text, next_text};
        PT_SCOPED(pt_output_free) pt_output series = {0};
        for (uint64_t left = 1 + random_below(&seed, 5); left; left--) {
            uint32_t old = name;
            name += !random_below(&seed, 4);
            pt_putf(&series, "Subject: a patch\n\ndiff --git a/%u.c b/%u.c\n", old, name);
            if (name != old)
                pt_putf(&series, "rename from %u.c\nrename to %u.c\n", old, name);
            pt_putf(&series, "--- a/%u.c\n+++ b/%u.c\n", old, name);
            count = put_random_patch(&series, &seed, lines, count, &next_text);
        }
        PT_SCOPED(pt_diff_free) pt_diff diff = {0};
        assert_ok(pt_diff_parse(pt_bytes_of_string(pt_output_text(&series)), &diff));
        assert_int_equal(diff.files.count, name + 1);
        const pt_changed_file *file = &diff.files.items[name];
        assert_string_equal(file->old_path, "0.c");
        for (uint32_t line = 1; line <= count; line++)
            assert_int_equal(origin_of(file, line), lines[line - 1].old_line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_gives_exactly_its_added_lines),
        cmocka_unit_test(names_lose_their_quotes_and_dates),
        cmocka_unit_test(bad_diffs_are_refused),
        cmocka_unit_test(a_series_of_patches_says_where_each_line_came_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
