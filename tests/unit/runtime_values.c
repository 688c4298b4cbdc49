/* The runtime's two forms of value data, against a plain table of the true counts. */
#include "support/random.h"
#include "support/unit.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "core/merge.c"
#include "core/write.c"
#include "hosted/module/values.c"
#include "os/linux/large_pages.c"
#include "os/linux/memory.c"
#include "os/linux/system_call.c"
#include "os/unix/files.c"
#include "os/unix/memory.c"
// NOLINTEND(bugprone-suspicious-include)

enum { RECORDS = 4, MOST_SITES = RECORDS * PT_VALUE_KIND_COUNT * 9, SLOTS = 32 };

typedef struct {
    uint64_t records[RECORDS][8];
    pt_module module;
    uint64_t empty[512];
    pt_range empty_values;
} sample;

static void make_sample(sample *made, uint64_t *seed) {
    *made = (sample){0};
    assert_true(pt_module_set_version(&made->module, 10));
    made->module.records = (pt_range){(uint8_t *)made->records, RECORDS * made->module.layout.size};
    PT_FOR_EACH_RECORD(record, &made->module) {
        for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
            ((pt_any_u16 *)(record + made->module.layout.site_counts))[kind] =
                (uint16_t)(random_below(seed, 2) * random_below(seed, 10));
    }
    pt_range room = {(uint8_t *)made->empty, sizeof made->empty};
    pt_sink sink = {.put = pt_put_in_range, .context = &room};
    pt_write_empty_values(&made->module, &sink);
    made->empty_values = (pt_range){(uint8_t *)made->empty, sink.size};
}

/* The values are from 1 to 8, which are also classes of sizes. */
typedef uint64_t truth[MOST_SITES][9];

/* Returns new slots, which also are valid value data. */
static pt_range count_at_random(pt_slot_layout layout, truth counts, uint64_t *seed) {
    pt_range slotted;
    assert_int_equal(pt_make_slots(&slotted, layout), PT_OK);
    size_t index = 0;
    for (pt_slot_cursor site = {.site.rest = layout.sites}; pt_next_slots(&site, layout); index++)
        for (uint64_t left = random_below(seed, 12); left; left--) {
            pt_value_count tally = {1 + random_below(seed, 8), 1 + random_below(seed, 1000)};
            add_to_site(&site, (pt_value_count *)(slotted.begin + site.offset), tally);
            counts[index][tally.value] += tally.count;
        }
    return slotted;
}

static void assert_holds(const sample *from, pt_range packed, truth counts) {
    pt_range checked = packed;
    assert_true(pt_find_values(&from->module, &checked));
    assert_int_equal(checked.size, packed.size);
    truth found = {{0}};
    size_t index = 0;
    for (pt_site_cursor site = {.rest = packed}; pt_next_site(&site); index++)
        for (unsigned i = 0; i < site.size; i++) {
            assert_true(site.tallies[i].count > 0);
            assert_true(i == 0 || site.tallies[i].count <= site.tallies[i - 1].count);
            assert_int_equal(found[index][site.tallies[i].value], 0);
            found[index][site.tallies[i].value] = site.tallies[i].count;
        }
    assert_memory_equal(found, counts, sizeof found);
}

UNIT_TEST(adding_and_subtracting_are_exact) {
    for (uint64_t round = 1; round <= 200; round++) {
        uint64_t seed = round;
        sample module;
        make_sample(&module, &seed);
        pt_slot_layout layout = {module.empty_values, SLOTS};
        truth first_counts = {{0}};
        pt_range first = count_at_random(layout, first_counts, &seed);
        truth both;
        memcpy(both, first_counts, sizeof both);
        pt_range second = count_at_random((pt_slot_layout){module.empty_values, 8}, both, &seed);

        pt_range sum;
        pt_range difference;
        assert_int_equal(pt_pack_values(&sum, first, PT_ADD, second, SLOTS), PT_OK);
        assert_holds(&module, sum, both);
        assert_int_equal(pt_pack_values(&difference, sum, PT_SUBTRACT, second, SLOTS), PT_OK);
        assert_holds(&module, difference, first_counts);
        pt_os_release(&sum);

        pt_add_to_slots(layout, first.begin, second);
        assert_true(pt_is_slotted((pt_slot_layout){first, SLOTS}));
        assert_int_equal(pt_read_slots(&sum, layout, first.begin), PT_OK);
        assert_holds(&module, sum, both);
        pt_os_release(&sum);

        pt_take_from_slots(layout, first.begin, second);
        assert_int_equal(pt_read_slots(&sum, layout, first.begin), PT_OK);
        assert_holds(&module, sum, first_counts);
        pt_os_release(&sum);

        pt_add_to_slots(layout, first.begin, second);
        pt_restore_slots(layout, first.begin, difference);
        assert_int_equal(pt_read_slots(&sum, layout, first.begin), PT_OK);
        assert_holds(&module, sum, first_counts);
        pt_os_release(&sum);
        pt_os_release(&difference);
        pt_os_release(&first);
        pt_os_release(&second);
    }
}

UNIT_TEST(a_common_value_wins_a_place_at_a_full_site) {
    _Alignas(8) pt_value_count slots[4] = {{0}};
    for (uint64_t i = 0; i < 10000; i++) {
        uint64_t value = i > 100 && i % 2 ? 1 : 2 + i;
        pt_value_count *slot = pt_find_slot(slots, 4, value);
        if (slot->value == value)
            slot->count++;
        else
            pt_contest(slot, value, 1);
    }
    assert_in_range(pt_find_slot(slots, 4, 1)->count, 4900, 4950);
}

UNIT_TEST(a_size_class_is_named_by_its_smallest_size) {
    unsigned classes = 1;
    for (uint64_t size = 1; size < 2000; size++) {
        bool starts_class = pt_size_class(size) != pt_size_class(size - 1);
        classes += starts_class;
        assert_int_equal(pt_size_class_name(pt_size_class(size)) == size, starts_class);
    }
    assert_int_equal(classes, PT_SIZE_CLASS_COUNT);
    assert_int_equal(pt_size_class(UINT64_MAX), PT_SIZE_CLASS_COUNT - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adding_and_subtracting_are_exact),
        cmocka_unit_test(a_common_value_wins_a_place_at_a_full_site),
        cmocka_unit_test(a_size_class_is_named_by_its_smallest_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
