/* The chunked escaper must agree with escaping one character at a time. */
#include "base/escape.h"
#include "support/random.h"
#include "support/unit.h"

typedef void escaper(pt_output *output, pt_string text);

static void put_json_content(pt_output *output, pt_string text) {
    PT_SCOPED(pt_output_free) pt_output quoted = {0};
    pt_put_json_string(&quoted, text);
    pt_put_bytes(output, quoted.data + 1, quoted.size - 2);
}

/* What follows the text in its buffer may be read, but must not matter. */
static void put_html_text(pt_output *output, pt_string text) {
    PT_SCOPED(pt_output_free) pt_output buffer = {0};
    pt_put_string(&buffer, text);
    pt_put_repeated(&buffer, '<', text.size % 3 * 50);
    pt_put_html_text(output, (pt_string){buffer.data, text.size}, buffer.data + buffer.size);
}

static void check(escaper *escape) {
    static const char *const rare[] = {"<",  ">",  "&",    "\"",   "'",        "\\",
                                       "\t", "\n", "\x01", "\xff", "\xc3\xa9", "\xf0\x9f\x98\x80"};
    uint64_t seed = 1;
    for (unsigned round = 0; round < 500; round++) {
        PT_SCOPED(pt_output_free) pt_output text = {0}, expected = {0}, actual = {0};
        uint64_t rarity = 1 + random_below(&seed, 60);
        for (uint64_t left = 1 + random_below(&seed, round % 10 ? 60 : 1500); left; left--) {
            char letter = (char)('a' + left % 26);
            pt_string character = random_below(&seed, rarity)
                                      ? (pt_string){&letter, 1}
                                      : pt_string_of(rare[random_below(&seed, PT_COUNT_OF(rare))]);
            pt_put_string(&text, character);
            escape(&expected, character);
        }
        escape(&actual, (pt_string){text.data, text.size});
        assert_int_equal(actual.size, expected.size);
        assert_memory_equal(actual.data, expected.data, expected.size);
    }
}

UNIT_TEST(markup_is_escaped_alike_at_any_offset) { check(pt_put_markup_text); }
UNIT_TEST(html_is_escaped_alike_at_any_offset) {
    check(put_html_text);
    check(pt_put_html_attribute);
}
UNIT_TEST(json_is_escaped_alike_at_any_offset) { check(put_json_content); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_is_escaped_alike_at_any_offset),
        cmocka_unit_test(html_is_escaped_alike_at_any_offset),
        cmocka_unit_test(json_is_escaped_alike_at_any_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
