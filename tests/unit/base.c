#include "support/unit.h"

#include "base/cursor.h"
#include "base/escape.h"
#include "base/hash.h"
#include "base/inflate.h"
#include "base/map.h"
#include "base/sort.h"
#include "base/text.h"
#include "os/parallel.h"
#include "support/random.h"

static void assert_output(pt_output *output, const char *expected) {
    pt_put_char(output, '\0');
    assert_string_equal(output->data, expected);
    pt_output_free(output);
}

UNIT_TEST(batched_md5_equals_libmd_at_every_length) {
    char text[300];
    pt_string texts[sizeof text];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof text; i++) {
        text[i] = (char)random_next(&seed);
        texts[i] = (pt_string){text, i * 7 % sizeof text};
    }
    uint64_t digests[sizeof text];
    pt_md5_batch(texts, sizeof text, digests);
    for (size_t i = 0; i < sizeof text; i++)
        assert_int_equal(digests[i], pt_md5(texts[i]));
}

static pt_string text_at(const void *texts, uint64_t index) {
    return ((const pt_string *)texts)[index];
}

UNIT_TEST(sorts_order_and_are_stable) {
    enum { COUNT = 2000, LONGEST = 40 };
    static char letters[COUNT][LONGEST];
    static pt_string texts[COUNT];
    static pt_keyed items[COUNT];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t j = 0; j < LONGEST; j++)
            letters[i][j] = (char)(random_below(&seed, 12) ? 'a' : 255 * random_below(&seed, 2));
        texts[i] = (pt_string){letters[i], random_below(&seed, LONGEST)};
        items[i] = (pt_keyed){random_below(&seed, 300) << random_below(&seed, 56), i};
    }
    assert_true(pt_sort_keyed(items, COUNT));
    for (size_t i = 1; i < COUNT; i++)
        assert_true(items[i - 1].key < items[i].key ||
                    (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
    assert_true(pt_sort_by_text(items, COUNT, text_at, texts));
    for (size_t i = 1; i < COUNT; i++)
        assert_true(pt_string_compare(texts[items[i - 1].value], texts[items[i].value]) <= 0);

    static pt_keyed parted[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        parted[i].value = i;
    const size_t cuts[] = {1, 700, 701, COUNT - 1};
    assert_true(pt_partition_by_text(parted, COUNT, cuts, PT_COUNT_OF(cuts), text_at, texts));
    for (const size_t *cut = cuts; cut < cuts + PT_COUNT_OF(cuts); cut++)
        for (size_t i = 0; i < COUNT; i++)
            assert_true(
                i < *cut
                    ? pt_string_compare(texts[parted[i].value], texts[items[*cut - 1].value]) <= 0
                    : pt_string_compare(texts[parted[i].value], texts[items[*cut].value]) >= 0);
}

UNIT_TEST(map_finds_every_index_of_a_key) {
    PT_SCOPED(pt_map_free) pt_map map = {0};
    for (size_t i = 0; i < 3000; i++)
        assert_true(pt_map_add(&map, i % 1000 << 32, i));
    for (uint64_t key = 0; key <= 1000; key++) {
        uint64_t sum = 0;
        pt_map_search search = pt_map_find(&map, key << 32);
        for (uint32_t index; pt_map_next(&search, &index);)
            sum += index;
        assert_int_equal(sum, key < 1000 ? 3 * key + 3000 : 0);
    }
}

UNIT_TEST(cursor_stays_failed_after_an_overrun) {
    const uint8_t bytes[] = {0xe5, 0x8e, 0x26, 1, 2, 3};
    pt_cursor cursor = pt_cursor_on((pt_bytes){bytes, sizeof bytes}, true);
    assert_int_equal(pt_cursor_uleb128(&cursor), 624485);
    assert_int_equal(pt_cursor_u16(&cursor), 0x102);
    assert_int_equal(pt_cursor_array(&cursor, UINT64_C(1) << 63, 2).size, 0);
    pt_cursor_seek(&cursor, 0);
    assert_int_equal(pt_cursor_u8(&cursor), 0);
    assert_error(pt_cursor_check(&cursor, "the test"), "truncated: ends inside the test");
}

UNIT_TEST(numbers_parse_and_print_to_the_last_digit) {
    uint64_t value = 0;
    assert_true(pt_parse_u64(pt_string_of("18446744073709551615"), 10, &value));
    pt_output output = {0};
    pt_put_u64(&output, value);
    pt_put_u64(&output, 0);
    pt_put_u64(&output, 100);
    assert_output(&output, "184467440737095516150100");
    assert_false(pt_parse_u64(pt_string_of("18446744073709551616"), 10, &value));
    assert_false(pt_parse_u64(pt_string_of("0x"), 0, &value));
    assert_true(pt_parse_u64(pt_string_of("0xfF"), 0, &value) && value == 255);
}

UNIT_TEST(hostile_text_stays_text) {
    pt_string text = pt_string_of("<a '\"\\&\1\n\xc3\xa9\xed\xa0");
    pt_output output = {0};
    pt_put_json_string(&output, text);
    assert_output(&output, "\"<a '\\\"\\\\&\\u0001\\n\xc3\xa9\xef\xbf\xbd\xef\xbf\xbd\"");
    pt_put_markup_text(&output, text);
    assert_output(&output,
                  "&lt;a &#39;&quot;\\&amp;\xef\xbf\xbd\n\xc3\xa9\xef\xbf\xbd\xef\xbf\xbd");
    pt_put_html_attribute(&output, pt_string_of("<\"&\n"));
    assert_output(&output, "<&quot;&amp;\xef\xbf\xbd");
    pt_put_shell_word(&output, pt_string_of("it's $x"));
    assert_output(&output, "'it'\\''s $x'");
}

UNIT_TEST(impossible_compressed_sizes_are_refused_before_allocating) {
    static const uint8_t zeros[100];
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes expanded;
    pt_bytes stream = {zeros, sizeof zeros};
    assert_error(pt_inflate(stream, PT_INFLATE_LIMIT + 1, &arena, &expanded), "limit");
    assert_error(pt_inflate(stream, 100 << 20, &arena, &expanded), "limit");
    assert_error(pt_inflate(stream, 1 << 20, &arena, &expanded), "too short");
    assert_int_equal(arena.total, 0);
}

static pt_error *render_number(void *failing_from, size_t item, unsigned worker,
                               pt_output *output) {
    (void)worker;
    pt_put_u64(output, item % 10);
    return item < *(size_t *)failing_from ? NULL : pt_error_new(PT_ERROR_USAGE, "item %zu.", item);
}

UNIT_TEST(parallel_output_keeps_its_order_and_its_first_error) {
    size_t failing_from = 25;
    pt_output output = {0};
    assert_ok(pt_parallel_render(4, 25, render_number, &failing_from, &output));
    assert_output(&output, "0123456789012345678901234");
    assert_error(pt_parallel_render(4, 99, render_number, &failing_from, &output), "item 25.");
    assert_output(&output, "0123456789012345678901234");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batched_md5_equals_libmd_at_every_length),
        cmocka_unit_test(sorts_order_and_are_stable),
        cmocka_unit_test(map_finds_every_index_of_a_key),
        cmocka_unit_test(cursor_stays_failed_after_an_overrun),
        cmocka_unit_test(numbers_parse_and_print_to_the_last_digit),
        cmocka_unit_test(hostile_text_stays_text),
        cmocka_unit_test(impossible_compressed_sizes_are_refused_before_allocating),
        cmocka_unit_test(parallel_output_keeps_its_order_and_its_first_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
