#include "profile/input/serial_log.h"
#include "format/serial.h"
#include "support/random.h"
#include "support/unit.h"

static void print_plain(void *log, const char *line) { pt_put(log, line); }

static void print_noisy(void *log, const char *line) {
    assert_true(strlen(line) < PT_SERIAL_LINE_SIZE);
    pt_putf(log, "[  12.345] \033[32m%.*s\033[0m\r\n", (int)strlen(line) - 1, line);
    pt_put_bytes(log, "sensor\0\xff [ok]\r\n", 15);
}

static void dump(pt_output *log, pt_serial_print *print, uint16_t earlier, const void *data,
                 size_t size) {
    pt_serial_encoder encoder;
    pt_serial_begin(&encoder, print, log, earlier);
    pt_serial_write(&encoder, data, size);
    pt_serial_end(&encoder);
}

static pt_bytes bytes_of(const pt_output *output) {
    return (pt_bytes){(const uint8_t *)output->data, output->size};
}

static void fill(uint64_t *seed, uint8_t *data, size_t size) {
    uint64_t rarity = 1 + random_below(seed, 40);
    for (size_t i = 0; i < size; i++)
        data[i] = random_below(seed, rarity) ? 0 : (uint8_t)random_next(seed);
}

UNIT_TEST(any_bytes_survive_a_noisy_log) {
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        uint8_t data[600];
        size_t size = 1 + random_below(&seed, sizeof data);
        fill(&seed, data, size);
        PT_SCOPED(pt_output_free) pt_output log = {0};
        PT_SCOPED(pt_output_free) pt_output raw = {0};
        dump(&log, print_noisy, 0, data, size);
        assert_true(pt_serial_log_detect(bytes_of(&log)));
        assert_ok(pt_serial_log_decode(bytes_of(&log), &raw));
        assert_true(pt_bytes_equal(bytes_of(&raw), (pt_bytes){data, size}));
    }
}

UNIT_TEST(damage_is_refused_or_harmless) {
    uint64_t seed = 2;
    unsigned refused = 0;
    for (int round = 0; round < 5000; round++) {
        uint8_t data[400];
        fill(&seed, data, sizeof data);
        PT_SCOPED(pt_output_free) pt_output log = {0};
        PT_SCOPED(pt_output_free) pt_output raw = {0};
        dump(&log, print_plain, 0, data, 200);
        dump(&log, print_plain, 0, data + 200, 200);
        size_t at = random_below(&seed, log.size - 20), lost = random_below(&seed, 20);
        if (round % 2) {
            log.data[at] = (char)(log.data[at] ^ 1 << lost % 8);
        } else {
            memmove(log.data + at, log.data + at + lost, log.size - at - lost);
            log.size -= lost;
        }
        pt_error *error = pt_serial_log_decode(bytes_of(&log), &raw);
        refused += error != NULL;
        if (error)
            assert_error(error, "is damaged");
        else
            assert_true(pt_bytes_equal(bytes_of(&raw), (pt_bytes){data, sizeof data}));
    }
    assert_true(refused > 4000);
}

UNIT_TEST(a_later_dump_of_one_run_replaces_the_earlier) {
    PT_SCOPED(pt_output_free) pt_output log = {0};
    PT_SCOPED(pt_output_free) pt_output raw = {0};
    const uint16_t earlier[] = {3, 0, 1, 2, 0, 0, 2, 1};
    for (size_t i = 0; i < PT_COUNT_OF(earlier); i++)
        dump(&log, print_plain, earlier[i], &"abcdefgh"[i], 1);
    assert_ok(pt_serial_log_decode(bytes_of(&log), &raw));
    assert_true(pt_string_equal((pt_string){raw.data, raw.size}, pt_string_of("adegh")));
}

UNIT_TEST(frame_numbers_wrap) {
    enum { SIZE = 3 << 20 };
    PT_SCOPED(pt_free_pointer) uint8_t *data = malloc(SIZE);
    PT_SCOPED(pt_output_free) pt_output log = {0};
    PT_SCOPED(pt_output_free) pt_output raw = {0};
    assert_non_null(data);
    memset(data, 7, SIZE);
    dump(&log, print_plain, 0, data, SIZE);
    assert_ok(pt_serial_log_decode(bytes_of(&log), &raw));
    assert_int_equal(raw.size, SIZE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_survive_a_noisy_log),
        cmocka_unit_test(damage_is_refused_or_harmless),
        cmocka_unit_test(a_later_dump_of_one_run_replaces_the_earlier),
        cmocka_unit_test(frame_numbers_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
