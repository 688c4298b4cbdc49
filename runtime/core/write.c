#include "core/write.h"

void pt_sink_put(pt_sink *sink, const void *bytes, size_t size) {
    sink->size += size;
    if (size && sink->put && !sink->status)
        sink->status = sink->put(sink->context, bytes, size);
}

void pt_sink_put_zeros(pt_sink *sink, size_t size) {
    static const uint8_t zeros[8];
    for (; size > sizeof zeros; size -= sizeof zeros)
        pt_sink_put(sink, zeros, sizeof zeros);
    pt_sink_put(sink, zeros, size);
}

int pt_put_in_range(void *range, const void *bytes, size_t size) {
    pt_range *room = range;
    if (size > room->size)
        return -1;
#if __STDC_HOSTED__ && defined(__linux__)
    __builtin_memcpy(room->begin, bytes, size);
#else
    for (size_t i = 0; i < size; i++) /* volatile, or this would become a call to memcpy */
        ((volatile uint8_t *)room->begin)[i] = ((const uint8_t *)bytes)[i];
#endif
    room->begin += size;
    room->size -= size;
    return 0;
}

static void put_u64(pt_sink *sink, uint64_t value) { pt_sink_put(sink, &value, sizeof value); }

static void put_padded(pt_sink *sink, const pt_range *range) {
    pt_sink_put(sink, range->begin, range->size);
    pt_sink_put_zeros(sink, pt_padding(range->size, 8));
}

/* By shifts, since some processors cannot divide without a library. */
static size_t divide(size_t dividend, size_t divisor) {
    size_t quotient = 0;
    for (unsigned bit = 8 * sizeof dividend; bit--;)
        if (dividend >> bit >= divisor) {
            dividend -= divisor << bit;
            quotient |= (size_t)1 << bit;
        }
    return quotient;
}

void pt_write_header(const pt_module *module, const pt_paddings *paddings, pt_sink *sink) {
    size_t id_size = module->build_id.size;
    uintptr_t fields[PT_RAW_FIELD_COUNT];
    fields[PT_RAW_BINARY_IDS_SIZE] = id_size ? 8 + pt_round_up(id_size, 8) : 0;
    fields[PT_RAW_RECORD_COUNT] = divide(module->records.size, module->layout.size);
    fields[PT_RAW_PADDING_BEFORE_COUNTERS] = paddings->before_counters;
    fields[PT_RAW_COUNTER_COUNT] = divide(module->counters.size, pt_counter_size(module));
    fields[PT_RAW_PADDING_AFTER_COUNTERS] = paddings->after_counters;
    fields[PT_RAW_BITMAPS_SIZE] = module->bitmaps.size;
    fields[PT_RAW_PADDING_AFTER_BITMAPS] = paddings->after_bitmaps;
    fields[PT_RAW_UNIFORM_COUNT] = module->uniform_counters.size / 8;
    fields[PT_RAW_PADDING_AFTER_UNIFORM] = 0;
    fields[PT_RAW_UNIFORM_DELTA] = module->uniform_delta;
    fields[PT_RAW_NAMES_SIZE] = module->names.size;
    fields[PT_RAW_COUNTERS_DELTA] = module->counters_delta;
    fields[PT_RAW_BITMAPS_DELTA] = module->bitmaps_delta;
    fields[PT_RAW_NAMES_ADDRESS] = 0; /* no reader uses it, and it would differ between runs */
    fields[PT_RAW_VTABLE_COUNT] =
        divide(module->vtables.size, pt_vtable_record_size(sizeof(void *)));
    fields[PT_RAW_VTABLE_NAMES_SIZE] = module->vtable_names.size;
    fields[PT_RAW_LAST_VALUE_KIND] = module->format->value_kinds - 1U;

    put_u64(sink, PT_RAW_MAGIC_NATIVE);
    put_u64(sink, module->version);
    for (unsigned field = PT_RAW_BINARY_IDS_SIZE; field < PT_RAW_FIELD_COUNT; field++)
        if (pt_raw_has(module->format, (pt_raw_field)field))
            put_u64(sink, fields[field]);
}

void pt_write_build_id(const pt_module *module, pt_sink *sink) {
    if (!module->build_id.size || !pt_raw_has(module->format, PT_RAW_BINARY_IDS_SIZE))
        return;
    put_u64(sink, module->build_id.size);
    put_padded(sink, &module->build_id);
}

void pt_write_names(const pt_module *module, pt_sink *sink) {
    put_padded(sink, &module->names);
    put_padded(sink, &module->vtables);
    put_padded(sink, &module->vtable_names);
}

static void put_pair(pt_sink *sink, size_t first, size_t second) {
    uint32_t pair[2] = {(uint32_t)first, (uint32_t)second};
    pt_sink_put(sink, pair, sizeof pair);
}

void pt_write_block_header(const pt_module *module, const uint8_t *record, size_t value_count,
                           pt_sink *sink) {
    size_t size = 8 + 16 * value_count;
    size_t kinds = 0;
    for (unsigned kind = 0; kind < module->format->value_kinds; kind++) {
        unsigned sites = pt_site_count(module, record, kind);
        if (sites) {
            size += 8 + pt_round_up(sites, 8);
            kinds++;
        }
    }
    if (kinds)
        put_pair(sink, size, kinds);
}

void pt_write_kind_header(unsigned kind, unsigned site_count, pt_sink *sink) {
    put_pair(sink, kind, site_count);
}

void pt_write_empty_values(const pt_module *module, pt_sink *sink) {
    PT_FOR_EACH_RECORD(record, module) {
        pt_write_block_header(module, record, 0, sink);
        for (unsigned kind = 0; kind < module->format->value_kinds; kind++) {
            unsigned sites = pt_site_count(module, record, kind);
            if (sites) {
                pt_write_kind_header(kind, sites, sink);
                pt_sink_put_zeros(sink, pt_round_up(sites, 8));
            }
        }
    }
}

int pt_write_profile(const pt_module *module, pt_sink *sink) {
    pt_paddings paddings = {0, pt_padding(module->counters.size, 8),
                            pt_padding(module->bitmaps.size, 8)};
    pt_write_header(module, &paddings, sink);
    pt_write_build_id(module, sink);
    if (module->write_records)
        module->write_records(module, sink);
    else
        put_padded(sink, &module->records);
    put_padded(sink, &module->counters);
    put_padded(sink, &module->bitmaps);
    put_padded(sink, &module->uniform_counters);
    pt_write_names(module, sink);
    (module->write_values ? module->write_values : pt_write_empty_values)(module, sink);
    return sink->status;
}
