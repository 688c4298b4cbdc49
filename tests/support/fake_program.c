#include "support/fake_program.h"

#include "base/hash.h"
#include "format/raw.h"
#include "support/random.h"

#include <stdio.h>

/* Where each section is, from the load address. */
enum { CODE = 0x1000, COUNTERS = 0x2000, BITMAPS = 0x4000, RECORDS = 0x5000 };

fake_program fake_program_new(uint64_t *seed, unsigned number, unsigned version) {
    fake_program program = {.version = version};
    program.pointer_size = random_below(seed, 2) ? 8 : 4;
    program.big_endian = random_below(seed, 2);
    program.function_count = 1 + random_below(seed, FAKE_MAX_FUNCTIONS);
    for (size_t i = 0; i < program.function_count; i++) {
        fake_function *function = &program.functions[i];
        snprintf(function->name, sizeof function->name, "program%u_function%u", number,
                 (unsigned)i);
        function->hash = random_below(seed, 1000);
        function->counter_count = 1 + (uint32_t)random_below(seed, FAKE_MAX_COUNTERS);
        function->has_bitmap = version >= 9 && random_below(seed, 4) == 0;
        function->has_call_site = random_below(seed, 3) == 0;
    }
    return program;
}

static void store(const fake_program *program, uint8_t *at, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++)
        at[program->big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

static void put_number(const fake_program *program, pt_output *raw, unsigned size, uint64_t value) {
    uint8_t bytes[8];
    store(program, bytes, size, value);
    pt_put_bytes(raw, bytes, size);
}

/* The sections of one profile, before they are put together. */
typedef struct {
    pt_output records;
    pt_output counters;
    pt_output bitmaps;
    pt_output names;
    pt_output values;
} sections;

static void put_record(const fake_program *program, size_t index, uint64_t base, sections *parts) {
    const fake_function *function = &program->functions[index];
    const pt_raw_format *format = pt_raw_format_of(program->version);
    unsigned pointer_size = program->pointer_size;
    pt_record_layout layout = pt_record_layout_of(format, pointer_size);
    uint64_t origin = format->relative ? -(uint64_t)(RECORDS + parts->records.size) : base;

    uint8_t record[UINT8_MAX] = {0};
    store(program, record + PT_RECORD_NAME_MD5, 8, pt_md5(pt_string_of(function->name)));
    store(program, record + PT_RECORD_HASH, 8, function->hash);
    store(program, record + layout.counters, pointer_size,
          origin + COUNTERS + parts->counters.size);
    store(program, record + layout.function_address, pointer_size, base + CODE + 16 * index);
    store(program, record + layout.values, pointer_size, base);
    store(program, record + layout.counter_count, 4, function->counter_count);
    store(program, record + layout.site_counts, 2, function->has_call_site);
    if (function->has_bitmap) {
        store(program, record + layout.bitmap, pointer_size,
              origin + BITMAPS + parts->bitmaps.size);
        store(program, record + layout.bitmap_size, 4, 1);
    }
    pt_put_bytes(&parts->records, record, layout.size);
}

static void put_calls(const fake_program *program, const uint64_t *calls, uint64_t base,
                      pt_output *values) {
    unsigned target_count = 0;
    for (size_t i = 0; i < program->function_count; i++)
        target_count += calls[i] > 0;
    put_number(program, values, 4, 24 + 16 * target_count);
    put_number(program, values, 4, 1);
    put_number(program, values, 4, PT_VALUE_CALL_TARGET);
    put_number(program, values, 4, 1);
    pt_put_word(values, target_count); /* one byte, and padding */
    for (size_t i = 0; i < program->function_count; i++) {
        if (calls[i]) {
            put_number(program, values, 8, base + CODE + 16 * i);
            put_number(program, values, 8, calls[i]);
        }
    }
}

static void run_function(const fake_program *program, size_t index, uint64_t *seed, uint64_t weight,
                         uint64_t base, fake_counts *sum, sections *parts) {
    const fake_function *function = &program->functions[index];
    put_record(program, index, base, parts);
    /* One group of names each, with a spare byte of padding. */
    pt_putf(&parts->names, "%c%c%s%c", (int)strlen(function->name), 0, function->name, 0);

    bool ran = random_below(seed, 3) == 0;
    for (uint32_t i = 0; i < function->counter_count; i++) {
        uint64_t count = ran ? random_below(seed, UINT64_C(1) << 40) : 0;
        put_number(program, &parts->counters, 8, count);
        sum->counters[index][i] += count * weight;
    }
    if (function->has_bitmap) {
        uint8_t bits = (uint8_t)(1U << random_below(seed, 8));
        put_number(program, &parts->bitmaps, 1, bits);
        sum->bitmaps[index] |= bits;
    }
    if (function->has_call_site) {
        uint64_t calls[FAKE_MAX_FUNCTIONS] = {0};
        for (size_t i = 0; ran && i < program->function_count; i++) {
            calls[i] = random_below(seed, 2) * random_below(seed, 3);
            sum->calls[index][i] += calls[i] * weight;
        }
        put_calls(program, calls, base, &parts->values);
    }
}

static void move_padded(pt_output *section, pt_output *raw) {
    pt_put_bytes(raw, section->data, section->size);
    pt_put_repeated(raw, 0, -section->size % 8);
    pt_output_free(section);
}

void fake_program_run(const fake_program *program, uint64_t *seed, uint64_t weight,
                      fake_counts *sum, pt_output *raw) {
    const pt_raw_format *format = pt_raw_format_of(program->version);
    uint64_t base = random_below(seed, 1 << 15) << 16;
    sections parts = {0};
    for (size_t i = 0; i < program->function_count; i++)
        run_function(program, i, seed, weight, base, sum, &parts);

    uint64_t origin = format->relative ? -(uint64_t)RECORDS : base;
    const uint64_t fields[PT_RAW_FIELD_COUNT] = {
        [PT_RAW_MAGIC] = program->pointer_size == 8 ? PT_RAW_MAGIC_64 : PT_RAW_MAGIC_32,
        [PT_RAW_VERSION] = program->version | PT_VARIANT_IR,
        [PT_RAW_RECORD_COUNT] = program->function_count,
        [PT_RAW_COUNTER_COUNT] = parts.counters.size / 8,
        [PT_RAW_BITMAPS_SIZE] = parts.bitmaps.size,
        [PT_RAW_PADDING_AFTER_BITMAPS] = -parts.bitmaps.size % 8,
        [PT_RAW_NAMES_SIZE] = parts.names.size,
        [PT_RAW_COUNTERS_DELTA] = origin + COUNTERS,
        [PT_RAW_BITMAPS_DELTA] = origin + BITMAPS,
        [PT_RAW_NAMES_ADDRESS] = base,
        [PT_RAW_LAST_VALUE_KIND] = format->value_kinds - 1U,
    };
    for (unsigned field = 0; field < PT_RAW_FIELD_COUNT; field++)
        if (pt_raw_has(format, field))
            put_number(program, raw, 8, fields[field]);
    move_padded(&parts.records, raw);
    move_padded(&parts.counters, raw);
    move_padded(&parts.bitmaps, raw);
    move_padded(&parts.names, raw);
    move_padded(&parts.values, raw);
}
