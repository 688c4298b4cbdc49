/* A binary past each limit is refused with a message that names it. */
#include "object/object.h"
#include "support/fake_mapping.h"
#include "support/unit.h"

#define FAKE PT_SCOPED(fake_binary_free) fake_binary

static void assert_refused(fake_binary *fake, pt_bytes bitmap, const char *words) {
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    fake_end_function(fake, (const uint64_t[]){1}, 1, bitmap);
    assert_error(fake_load(fake, &(pt_evaluation_options){0}, &coverage), words);
}

UNIT_TEST(a_huge_line_number) {
    FAKE fake = {0};
    FAKE_PUT(&fake, 1, 1, 0, 1, FAKE_COUNTER(0), 1, 1, 1 << 26, 2);
    assert_refused(&fake, (pt_bytes){0}, "limit of 67 million lines");
}

UNIT_TEST(macros_nested_too_deep) {
    enum { PARTS = 1002 };
    FAKE fake = {0};
    FAKE_PUT(&fake, PARTS);
    pt_put_repeated(&fake.mapping, 1, PARTS);
    FAKE_PUT(&fake, 0);
    for (uint64_t part = 1; part <= PARTS; part++)
        FAKE_PUT(&fake, 1, part < PARTS ? FAKE_EXPANSION(part) : FAKE_COUNTER(0), 1, 1, 0, 2);
    assert_refused(&fake, (pt_bytes){0}, "deeper than the limit of 1000");
}

/* Both outcomes of each condition lead to the next, which doubles the paths. */
UNIT_TEST(too_many_test_vectors) {
    enum { CONDITIONS = 17, PATHS = 1 << CONDITIONS };
    static uint8_t bitmap[PATHS / 8];
    memset(bitmap, 0xff, sizeof bitmap);
    FAKE fake = {0};
    FAKE_PUT(&fake, 1, 1, 0, 2 + CONDITIONS, FAKE_COUNTER(0), 1, 1, 99, 2);
    FAKE_PUT(&fake, FAKE_KIND(PT_REGION_DECISION), PATHS, CONDITIONS, 0, 1, 98, 2);
    for (uint64_t id = 1; id <= CONDITIONS; id++) {
        uint64_t next = id < CONDITIONS ? id + 1 : 0;
        FAKE_PUT(&fake, FAKE_KIND(PT_REGION_CONDITION), 1, 1, id, next, next, 1, 1, 0, 2);
    }
    assert_refused(&fake, (pt_bytes){bitmap, sizeof bitmap}, "100000 executed test vectors");
}

/* The table is three numbers, a fourth that stands for the size of its first name, and text. */
static void assert_table_refused(const uint64_t numbers[4], size_t text_size, const char *words) {
    PT_SCOPED(pt_output_free) pt_output table = {0};
    fake_put_numbers(&table, numbers, 4);
    pt_put_repeated(&table, 'a', text_size);
    FAKE fake = {.table = {table.data, table.size}};
    assert_refused(&fake, (pt_bytes){0}, words);
}

UNIT_TEST(long_paths_and_compressed_bombs) {
    assert_table_refused((const uint64_t[]){1, 40003, 0, 40000}, 40000, "limit of 32 KiB");
    assert_table_refused((const uint64_t[]){1, UINT64_C(1) << 40, 8, 0}, 8, "limit of 1 GiB");
    assert_table_refused((const uint64_t[]){1, 1 << 29, 8, 0}, 8, "times their size");
}

/* An offload binary whose entries all hold the same range of it. */
static void put_container(pt_output *output, uint64_t size, uint64_t entry_count,
                          uint64_t inner_offset, uint64_t inner_size) {
    uint8_t header[32] = "\x10\xff\x10\xad\2", entry[40] = {0};
    pt_store64_le(header + 8, size);
    pt_store64_le(header + 16, sizeof header);
    pt_store64_le(header + 24, entry_count);
    pt_store64_le(entry + 24, inner_offset);
    pt_store64_le(entry + 32, inner_size);
    pt_put_bytes(output, header, sizeof header);
    while (entry_count--)
        pt_put_bytes(output, entry, sizeof entry);
}

static void assert_too_many_images(const pt_output *file) {
    pt_object object;
    pt_bytes bytes = {(const uint8_t *)file->data, file->size};
    assert_error(pt_object_open_memory(&object, bytes, "file"), "too many nested images");
}

UNIT_TEST(containers_that_multiply_or_contain_themselves) {
    enum { ENTRIES = 1030, SIZE = 32 + 40 * ENTRIES };
    PT_SCOPED(pt_output_free) pt_output looped = {0}, squared = {0};
    put_container(&looped, 72, 1, 0, 72);
    assert_too_many_images(&looped);
    put_container(&squared, 2 * SIZE, ENTRIES, SIZE, SIZE);
    put_container(&squared, SIZE, ENTRIES, 0, 0);
    assert_too_many_images(&squared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_huge_line_number),
        cmocka_unit_test(macros_nested_too_deep),
        cmocka_unit_test(too_many_test_vectors),
        cmocka_unit_test(long_paths_and_compressed_bombs),
        cmocka_unit_test(containers_that_multiply_or_contain_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
