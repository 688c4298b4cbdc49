#include "format/source_location.h"
#include "support/random.h"
#include "support/unit.h"

#include <stdio.h>

/* `expected` is NAME|FILE|LINE|COLUMN. */
static void check(pt_source_kind kind, const char *text, const char *expected) {
    pt_source_location location =
        pt_parse_source_location((pt_location_text){text, text ? strlen(text) : 0}, kind);
    char found[200];
    snprintf(found, sizeof found, "%.*s|%.*s|%u|%u", (int)location.name.size, location.name.data,
             (int)location.file.size, location.file.data, location.line, location.column);
    assert_string_equal(found, expected);
}

UNIT_TEST(reads_both_orders) {
    check(PT_SOURCE_CONSTRUCT, ";a.c;main;12;3;;", "main|a.c|12|3");
    check(PT_SOURCE_ITEM, ";p[0:n];a.c;12;3;;", "p[0:n]|a.c|12|3");
    check(PT_SOURCE_ITEM, ";p;C:\\src\\a b.c;1;2;;", "p|C:\\src\\a b.c|1|2");
    check(PT_SOURCE_ITEM, "table", "table||0|0");
}

UNIT_TEST(missing_parts_are_unknown) {
    check(PT_SOURCE_ITEM, NULL, "||0|0");
    check(PT_SOURCE_ITEM, "", "||0|0");
    check(PT_SOURCE_ITEM, ";", "||0|0");
    check(PT_SOURCE_ITEM, ";;;;;;;;;;", "|;;;;|0|0");
    check(PT_SOURCE_CONSTRUCT, ";unknown;unknown;0;0;;", "||0|0");
    check(PT_SOURCE_ITEM, ";unknown;a.c;4;1;;", "unknown|a.c|4|1");
    check(PT_SOURCE_ITEM, ";p", "p||0|0");
    check(PT_SOURCE_CONSTRUCT, ";a.c", "|a.c|0|0");
    check(PT_SOURCE_CONSTRUCT, ";a.c;main;12", "main|a.c|12|0");
}

UNIT_TEST(bad_numbers_are_unknown) {
    check(PT_SOURCE_ITEM, ";p;a.c;4294967295;4294967296;;", "p|a.c|4294967295|0");
    check(PT_SOURCE_ITEM, ";p;a.c;18446744073709551617;-1;;", "p|a.c|0|0");
    check(PT_SOURCE_ITEM, ";p;a.c;1x;;;", "p|a.c|0|0");
}

UNIT_TEST(any_path_survives) {
    for (uint64_t round = 0; round < 1000; round++) {
        uint64_t seed = round;
        char path[12] = "", text[100], expected[100];
        for (uint64_t i = 0, size = 1 + random_below(&seed, sizeof path - 1); i < size; i++)
            path[i] = ";:\\/ 1a\xe9"[random_below(&seed, 8)];
        unsigned line = 1 + (unsigned)random_below(&seed, 99999);
        snprintf(expected, sizeof expected, "f|%s|%u|7", path, line);
        snprintf(text, sizeof text, ";%s;f;%u;7;;", path, line);
        check(PT_SOURCE_CONSTRUCT, text, expected);
        snprintf(text, sizeof text, ";f;%s;%u;7;;", path, line);
        check(PT_SOURCE_ITEM, text, expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_both_orders),
        cmocka_unit_test(missing_parts_are_unknown),
        cmocka_unit_test(bad_numbers_are_unknown),
        cmocka_unit_test(any_path_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
