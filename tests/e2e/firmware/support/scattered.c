/*
 * Registers records as a toolchain without section bounds does: in a shuffled order, some twice,
 * and with other data between records, between counters and between names.
 */
#include "check.h"

#include "format/raw.h"

enum { FUNCTIONS = 100, FILLER = 0xa5 };

void __llvm_profile_register_function(void *record);
void __llvm_profile_register_names_function(void *names, uint64_t size);

/* The MD5 of each of "f00" to "f99", which the test script computes. */
static const uint64_t name_hashes[FUNCTIONS] = {
#include "hashes.inc"
};

static uint64_t record_area[FUNCTIONS * 16], counter_area[FUNCTIONS * 3];
static char name_area[FUNCTIONS * 8];
static uint8_t *records[FUNCTIONS];
static char *names[FUNCTIONS];

static void fill(volatile void *area, size_t size, uint8_t byte) {
    while (size--)
        ((volatile uint8_t *)area)[size] = byte;
}

static void lay_out(void) {
    pt_record_layout layout =
        pt_record_layout_of(pt_raw_format_of(__llvm_profile_get_version()), sizeof(void *));
    uint8_t *record = (uint8_t *)record_area;
    char *name = name_area;
    fill(record_area, sizeof record_area, FILLER);
    fill(counter_area, sizeof counter_area, FILLER);
    fill(name_area, sizeof name_area, FILLER);
    for (unsigned i = 0; i < FUNCTIONS; i++, record += layout.size + 8 * (i % 4), name += 5) {
        uint64_t *counters = &counter_area[3 * (FUNCTIONS - 1 - i)];
        counters[0] = i + 1;
        counters[1] = 1000 + i;
        fill(record, layout.size, 0);
        *(uint64_t *)record = name_hashes[i];
        *(uintptr_t *)(record + layout.counters) = (uintptr_t)counters - (uintptr_t)record;
        *(uint32_t *)(record + layout.counter_count) = 2;
        records[i] = record;

        name += i % NAMES_PER_RUN == 0;
        name[0] = 3, name[1] = 0, name[2] = 'f';
        name[3] = (char)('0' + i / 10), name[4] = (char)('0' + i % 10);
        names[i] = name;
    }
}

int main(void) {
    CHECK(proftally_write(print_raw, NULL) == PROFTALLY_NO_SECTIONS);
    lay_out();
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        __llvm_profile_register_names_function(names[i * 37 % FUNCTIONS], 5);
        __llvm_profile_register_function(records[i * 61 % FUNCTIONS]);
        __llvm_profile_register_function(records[i / 2]);
    }
    if (proftally_print(print_line, NULL) == 0) {
        __llvm_profile_reset_counters();
        for (unsigned i = 0; i < FUNCTIONS; i++)
            CHECK(counter_area[3 * i] == 0 && (uint8_t)counter_area[3 * i + 2] == FILLER);
    }
    board_print("finished\n");
    return 0;
}
