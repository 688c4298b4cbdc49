#include "posix/counts.h"

#include "core/merge.h"
#include "posix/system.h"
#include "posix/values.h"

#include <string.h>

/* The size in which counts are compared and copied, so that idle pages are never written. */
enum { CHUNK = 4096 };

static bool is_filled(const uint8_t *bytes, size_t size, uint8_t filler) {
    return !size || (bytes[0] == filler && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool pt_counts_are_blank(const pt_counts *counts) {
    const pt_module *module = &counts->module;
    return is_filled(module->counters.begin, module->counters.size,
                     pt_blank_counter_byte(module)) &&
           is_filled(module->bitmaps.begin, module->bitmaps.size, 0);
}

static size_t chunk_at(pt_range range, size_t offset) {
    return range.size - offset < CHUNK ? range.size - offset : CHUNK;
}

static bool copy_range(pt_range *copy, pt_range from) {
    if (!pt_allocate(copy, from.size))
        return false;
    for (size_t at = 0; at < from.size; at += CHUNK)
        if (!is_filled(from.begin + at, chunk_at(from, at), 0))
            memcpy(copy->begin + at, from.begin + at, chunk_at(from, at));
    return true;
}

bool pt_counts_copy(pt_counts *snapshot, const pt_counts *from) {
    *snapshot = (pt_counts){.module = from->module, .identity = from->identity};
    pt_module *module = &snapshot->module;
    module->counters = module->bitmaps = module->uniform_counters = (pt_range){0};
    bool copied = copy_range(&module->counters, from->module.counters) &&
                  copy_range(&module->bitmaps, from->module.bitmaps) &&
                  copy_range(&module->uniform_counters, from->module.uniform_counters) &&
                  pt_pack_values(&snapshot->values, from->values, PT_ADD, (pt_range){0},
                                 PT_VALUES_PER_SITE_LIMIT);
    if (!copied)
        pt_counts_free(snapshot);
    return copied;
}

bool pt_counts_make_blank(pt_counts *snapshot, const pt_counts *like, pt_range empty_values) {
    *snapshot = (pt_counts){.module = like->module, .identity = like->identity};
    pt_module *module = &snapshot->module;
    module->counters = module->bitmaps = module->uniform_counters = (pt_range){0};
    bool made = pt_allocate(&module->counters, like->module.counters.size) &&
                pt_allocate(&module->bitmaps, like->module.bitmaps.size) &&
                copy_range(&snapshot->values, empty_values);
    if (!made)
        pt_counts_free(snapshot);
    else if (module->counters.size && pt_blank_counter_byte(module))
        memset(module->counters.begin, 0xff, module->counters.size);
    return made;
}

void pt_counts_free(pt_counts *snapshot) {
    pt_release(&snapshot->module.counters);
    pt_release(&snapshot->module.bitmaps);
    pt_release(&snapshot->module.uniform_counters);
    pt_release(&snapshot->values);
    *snapshot = (pt_counts){0};
}

static bool is_temporal(const pt_module *module) { return module->version & PT_VARIANT_TEMPORAL; }

/* The function's timestamp; NULL if a damaged record points outside the counters. */
static pt_any_u64 *timestamp_of(const pt_module *module, size_t record_offset) {
    size_t offset = pt_counters_offset(module, module->records.begin + record_offset);
    if (module->counters.size < 8 || offset > module->counters.size - 8)
        return NULL;
    return (pt_any_u64 *)(module->counters.begin + offset);
}

static bool is_set(uint64_t timestamp) { return timestamp != 0 && timestamp != UINT64_MAX; }

uint64_t pt_counts_latest_time(const pt_counts *counts) {
    const pt_module *module = &counts->module;
    uint64_t latest = 0;
    for (size_t at = 0; is_temporal(module) && at < module->records.size;
         at += module->layout.size) {
        const pt_any_u64 *timestamp = timestamp_of(module, at);
        if (timestamp && is_set(*timestamp) && *timestamp > latest)
            latest = *timestamp;
    }
    return latest;
}

/* Keeps each function's earlier timestamp. One side is made blank, so that adding keeps it too. */
static void add_temporal(const pt_module *to, const pt_module *from) {
    pt_module later = *from;
    if (!copy_range(&later.counters, from->counters))
        return;
    uint64_t blank = pt_blank_counter_byte(to) ? UINT64_MAX : 0;
    for (size_t at = 0; at < to->records.size; at += to->layout.size) {
        pt_any_u64 *kept = timestamp_of(to, at);
        pt_any_u64 *other = timestamp_of(&later, at);
        if (!kept || !other)
            continue;
        if (is_set(*other) && (!is_set(*kept) || *other < *kept))
            *kept = *other;
        *other = blank;
    }
    pt_module_add(to, &later);
    pt_release(&later.counters);
}

static void add_counters_and_bitmaps(const pt_module *to, const pt_module *from) {
    (is_temporal(to) ? add_temporal : pt_module_add)(to, from);
}

static bool combine_values(pt_counts *snapshot, pt_operation operation, const pt_counts *other) {
    pt_range result;
    if (!pt_pack_values(&result, snapshot->values, operation, other->values,
                        PT_VALUES_PER_SITE_LIMIT))
        return false;
    pt_release(&snapshot->values);
    snapshot->values = result;
    return true;
}

bool pt_counts_add(pt_counts *sum, const pt_counts *more) {
    if (!pt_counts_exist(more))
        return true;
    if (!pt_counts_exist(sum))
        return pt_counts_copy(sum, more);
    if (!combine_values(sum, PT_ADD, more))
        return false;
    add_counters_and_bitmaps(&sum->module, &more->module);
    return true;
}

bool pt_counts_subtract(pt_counts *snapshot, const pt_counts *earlier) {
    if (!pt_counts_exist(earlier))
        return true;
    if (!combine_values(snapshot, PT_SUBTRACT, earlier))
        return false;
    uint64_t *counts = (uint64_t *)snapshot->module.counters.begin;
    const uint64_t *before = (const uint64_t *)earlier->module.counters.begin;
    size_t size = pt_counter_size(&snapshot->module) == 8 ? snapshot->module.counters.size / 8 : 0;
    for (size_t i = 0; i < size; i++)
        if (before[i])
            counts[i] -= counts[i] < before[i] ? counts[i] : before[i];
    return true;
}

void pt_counts_add_live(const pt_counts *live, const pt_counts *more) {
    if (!pt_counts_exist(more))
        return;
    add_counters_and_bitmaps(&live->module, &more->module);
    pt_add_to_slots(live->values, more->values);
}

static void set_range(pt_range range, const uint8_t *wanted, uint8_t blank) {
    for (size_t at = 0; at < range.size; at += CHUNK) {
        size_t size = chunk_at(range, at);
        if (wanted && memcmp(range.begin + at, wanted + at, size) != 0)
            memcpy(range.begin + at, wanted + at, size);
        else if (!wanted && !is_filled(range.begin + at, size, blank))
            memset(range.begin + at, blank, size);
    }
}

void pt_counts_set_live(const pt_counts *live, const pt_counts *wanted) {
    const pt_module *module = &live->module;
    set_range(module->counters, wanted->module.counters.begin, pt_blank_counter_byte(module));
    set_range(module->bitmaps, wanted->module.bitmaps.begin, 0);
    pt_clear_slots(live->values);
    pt_add_to_slots(live->values, wanted->values);
}

uint64_t pt_identity_without_records(const pt_module *module) {
    uint64_t hash = pt_hash_bytes(module->version, module->build_id.begin, module->build_id.size);
    hash = pt_hash_bytes(hash, module->names.begin, module->names.size);
    hash = pt_hash_word(hash, module->counters.size);
    hash = pt_hash_word(hash, module->bitmaps.size);
    return pt_hash_word(hash, module->uniform_counters.size);
}

uint64_t pt_identity_of(const pt_module *module) {
    const pt_module local = *module; /* lets the compiler keep the layout in registers */
    uint64_t functions = 0;
    PT_FOR_EACH_RECORD(record, &local) {
        functions += pt_hash_word(*(const pt_any_u64 *)(record + PT_RECORD_NAME_MD5) +
                                      pt_counters_offset(&local, record),
                                  *(const pt_any_u64 *)(record + PT_RECORD_HASH));
    }
    return pt_hash_word(pt_identity_without_records(module), functions);
}
