#include "hosted/module/counts.h"

#include "core/hash.h"
#include "core/merge.h"
#include "core/write.h"
#include "hosted/module/values.h"
#include "hosted/support/memory.h"

static bool is_filled(pt_range range, uint64_t filler) {
    enum { GROUP = 16 };
    const pt_any_u64 *words = (const pt_any_u64 *)range.begin;
    size_t done = 0;
    for (; range.size / 8 - done >= GROUP; done += GROUP) {
        uint64_t differences = 0;
        for (size_t i = 0; i < GROUP; i++)
            differences |= words[done + i] ^ filler;
        if (differences)
            return false;
    }
    for (size_t at = 8 * done; at < range.size; at++)
        if (range.begin[at] != (uint8_t)filler)
            return false;
    return true;
}

bool pt_counts_are_blank(const pt_counts *counts) {
    const pt_module *module = &counts->module;
    return is_filled(module->counters, pt_blank_word(module)) && is_filled(module->bitmaps, 0);
}

/* Reads each counter in one piece, and leaves the copy's idle pages untouched. */
static pt_status copy_range(pt_range *copy, pt_range from) {
    PT_CHECK(pt_os_allocate(copy, from.size));
    size_t whole = (uintptr_t)from.begin % 8 ? 0 : from.size - from.size % 8;
    for (size_t at = 0; at < whole; at += 8) {
        uint64_t word = pt_load_word(from.begin + at);
        if (word)
            *(pt_any_u64 *)(copy->begin + at) = word;
    }
    if (whole < from.size)
        memcpy(copy->begin + whole, from.begin + whole, from.size - whole);
    return PT_OK;
}

static pt_status fill_snapshot(pt_counts *snapshot, const pt_counts *from) {
    pt_module *module = &snapshot->module;
    PT_CHECK(pt_pack_values(&snapshot->values, from->values, PT_ADD, (pt_range){0},
                            PT_VALUES_PER_SITE_LIMIT));
    PT_CHECK(copy_range(&module->counters, from->module.counters));
    PT_CHECK(copy_range(&module->bitmaps, from->module.bitmaps));
    return copy_range(&module->uniform_counters, from->module.uniform_counters);
}

pt_status pt_counts_copy(pt_counts *snapshot, const pt_counts *from) {
    *snapshot = *from;
    pt_module *module = &snapshot->module;
    snapshot->values = module->counters = module->bitmaps = module->uniform_counters =
        (pt_range){0};
    pt_status status = fill_snapshot(snapshot, from);
    if (status)
        pt_counts_free(snapshot);
    return status;
}

void pt_counts_free(pt_counts *snapshot) {
    pt_counts old = *snapshot;
    *snapshot = (pt_counts){0};
    pt_os_release(&old.module.counters);
    pt_os_release(&old.module.bitmaps);
    pt_os_release(&old.module.uniform_counters);
    pt_os_release(&old.values);
}

/* NULL if a damaged record points outside the counters. */
static pt_any_u64 *timestamp_of(const pt_module *module, size_t record_offset) {
    size_t offset = pt_counters_offset(module, module->records.begin + record_offset);
    if (module->counters.size < 8 || offset > module->counters.size - 8)
        return NULL;
    return (pt_any_u64 *)(module->counters.begin + offset);
}

static bool is_set(uint64_t timestamp) { return timestamp != 0 && timestamp != UINT64_MAX; }

bool pt_flags_are_blank(const pt_module *module) {
    for (size_t at = 0; pt_is_temporal(module) && at < module->records.size;
         at += module->layout.size) {
        const pt_any_u64 *timestamp = timestamp_of(module, at);
        if (timestamp && is_set(*timestamp))
            return false;
    }
    return is_filled(module->bitmaps, 0) &&
           (pt_counter_size(module) != 1 || is_filled(module->counters, UINT64_MAX));
}

void pt_settle_timestamps(const pt_module *to, const pt_module *from) {
    for (size_t at = 0; pt_is_temporal(to) && at < to->records.size; at += to->layout.size) {
        pt_any_u64 *kept = timestamp_of(to, at);
        pt_any_u64 *other = timestamp_of(from, at);
        if (!kept || !other)
            continue;
        if (is_set(*other) && (!is_set(*kept) || *other < *kept))
            *kept = *other;
        *other = pt_blank_word(to);
    }
}

void pt_move_flags(const pt_module *to, const pt_module *from) {
    pt_settle_timestamps(to, from);
    if (pt_counter_size(to) == 1) {
        pt_add_counters(to, to->counters.begin, from->counters.begin, to->counters.size);
        memset(from->counters.begin, 0xff, from->counters.size);
    }
    pt_add_bitmaps(to->bitmaps.begin, from->bitmaps.begin, to->bitmaps.size);
    if (from->bitmaps.size)
        memset(from->bitmaps.begin, 0, from->bitmaps.size);
}

pt_status pt_counts_add(pt_counts *sum, const pt_counts *more) {
    if (!pt_counts_exist(more))
        return PT_OK;
    if (!pt_counts_exist(sum))
        return pt_counts_copy(sum, more);
    pt_module addend = more->module;
    pt_range copy = {0};
    if (pt_is_temporal(&addend)) {
        PT_CHECK(copy_range(&copy, addend.counters));
        addend.counters = copy;
    }
    pt_range values;
    pt_status status =
        pt_pack_values(&values, sum->values, PT_ADD, more->values, PT_VALUES_PER_SITE_LIMIT);
    if (!status) {
        pt_os_release(&sum->values);
        sum->values = values;
        pt_settle_timestamps(&sum->module, &addend);
        pt_module_add(&sum->module, &addend);
    }
    pt_os_release(&copy);
    return status;
}

void pt_put_records(const pt_counts *counts, pt_range records, pt_sink *sink) {
    if (counts->targets && sink->put)
        pt_put_keyed_records(counts->targets, &counts->module, records, sink);
    else
        pt_sink_put(sink, records.begin, records.size);
}

/* These two are given the first member of a pt_counts. */
static void write_records(const pt_module *module, pt_sink *sink) {
    pt_put_records((const pt_counts *)module, module->records, sink);
}

static void write_values(const pt_module *module, pt_sink *sink) {
    pt_range values = ((const pt_counts *)module)->values;
    pt_sink_put(sink, values.begin, values.size);
}

int pt_put_profile(const pt_counts *counts, pt_sink *sink) {
    pt_counts copy = *counts;
    copy.module.write_records = write_records;
    copy.module.write_values = write_values;
    return pt_write_profile(&copy.module, sink);
}

bool pt_next_matching_profile(pt_range *rest, const pt_module *module, pt_counts *profile) {
    *profile = (pt_counts){0};
    while (true) {
        while (rest->size && !*rest->begin) {
            rest->begin++;
            rest->size--;
        }
        if (!pt_read_profile(*rest, &profile->module, &profile->values))
            return false;
        size_t size = (size_t)(profile->values.begin + profile->values.size - rest->begin);
        rest->begin += size;
        rest->size -= size;
        if (pt_same_functions(module, &profile->module))
            return true;
    }
}

uint64_t pt_identity_without_records(const pt_module *module) {
    /* Runtimes that lease segments in different ways must not share a pool. */
    enum { PROTOCOL = 2 };
    uint64_t hash = pt_hash_word(PROTOCOL, module->version);
    hash = pt_hash_bytes(hash, module->build_id.begin, module->build_id.size);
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
