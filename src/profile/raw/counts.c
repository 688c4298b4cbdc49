#include "profile/raw/accumulator.h"

#include "profile/combine.h"
#include "profile/profile.h"
#include "profile/raw/kernels.h"
#include "profile/values.h"

#include <assert.h>

static uint64_t counter_at(const pt_raw_counts *counts, size_t index) {
    return pt_load64(counts->counters + index * 8, PT_HOST_IS_BIG_ENDIAN);
}

static uint64_t *to_host_words(pt_bytes section, size_t counter_size, bool big_endian,
                               pt_arena *scratch) {
    size_t count = section.size / counter_size;
    uint64_t *words = PT_ARENA_NEW(scratch, uint64_t, count);
    for (size_t i = 0; words && i < count; i++)
        words[i] =
            counter_size == 1 ? section.data[i] == 0 : pt_load64(section.data + i * 8, big_endian);
    return words;
}

/* Moves the timestamps out of `words`, which has one word per counter. */
static pt_error *take_timestamps(const pt_raw_accumulator *accumulator, const pt_raw_part *part,
                                 uint64_t *words, pt_timestamps *timestamps) {
    size_t counter_size = pt_counter_size(part);
    for (size_t i = 0; i < accumulator->timed_records.count; i++) {
        pt_timed_record record = accumulator->timed_records.items[i];
        uint64_t time = pt_load64(part->counters.data + record.offset, part->reader.big_endian);
        memset(&words[record.offset / counter_size], 0, sizeof time / counter_size * sizeof *words);
        bool ran = time != 0 && time != UINT64_MAX;
        PT_TRY_ALLOC(!ran || PT_PUSH(timestamps, (pt_keyed){time, record.name_md5}));
    }
    return NULL;
}

static pt_error *decode_counters(const pt_raw_accumulator *accumulator, const pt_raw_part *part,
                                 pt_arena *scratch, pt_raw_counts *counts,
                                 pt_timestamps *timestamps) {
    counts->counters = part->counters.data;
    if (part->reader.big_endian != PT_HOST_IS_BIG_ENDIAN || pt_counter_size(part) == 1 ||
        accumulator->timed_records.count) {
        uint64_t *words =
            to_host_words(part->counters, pt_counter_size(part), part->reader.big_endian, scratch);
        PT_TRY_ALLOC(words);
        PT_TRY(take_timestamps(accumulator, part, words, timestamps));
        counts->counters = (const uint8_t *)words;
    }

    size_t block_count = part->counter_count / PT_BLOCK_COUNTERS;
    uint32_t *used = pt_arena_alloc(scratch, block_count * sizeof *used);
    PT_TRY_ALLOC(used);
    counts->used_blocks = used;
    counts->used_block_count = pt_kernels_ranked(0)->find_used_blocks(counts->counters, block_count,
                                                                      used, &counts->counter_bits);
    for (size_t i = block_count * PT_BLOCK_COUNTERS; i < part->counter_count; i++)
        counts->counter_bits |= counter_at(counts, i);
    return NULL;
}

/* Turns addresses into name MD5s, and drops the unused slots that a killed process leaves. */
static pt_error *resolve_site(pt_value_site *site, pt_value_kind kind, pt_raw_targets *targets) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < site->count; i++) {
        pt_value value = site->values[i];
        if (value.count == 0)
            continue;
        if (kind != PT_VALUE_MEMORY_SIZE)
            PT_TRY(pt_resolve_target(targets, kind, &value.value));
        site->values[kept++] = value;
    }
    site->count = kept;
    return NULL;
}

static pt_error *decode_record_values(const pt_valued_record *record, pt_cursor *file,
                                      pt_raw_targets *targets, pt_arena *scratch,
                                      pt_raw_counts *counts) {
    size_t start = file->position;
    pt_value_block block;
    PT_TRY(pt_read_value_block(file, &block));
    uint32_t first_site = 0;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; first_site += record->site_counts[kind++]) {
        pt_bytes lengths = block.site_lengths[kind];
        if (lengths.size && lengths.size != record->site_counts[kind])
            return pt_error_at(PT_ERROR_MALFORMED, start,
                               "malformed: value data does not match its function's record");
        for (uint32_t i = 0; record->function != PT_NO_FUNCTION && i < lengths.size; i++) {
            if (lengths.data[i] == 0)
                continue;
            pt_site_values *site = pt_arena_alloc(scratch, sizeof *site);
            PT_TRY_ALLOC(site);
            *site = (pt_site_values){counts->sites, record->function, first_site + i, {0}};
            PT_TRY_ALLOC(
                pt_decode_site(&block.values[kind], lengths.data[i], scratch, &site->values));
            PT_TRY(resolve_site(&site->values, kind, targets));
            counts->sites = site;
        }
    }
    return NULL;
}

pt_error *pt_decode_counts(const pt_raw_accumulator *accumulator, const pt_raw_part *part,
                           pt_cursor *file, pt_arena *scratch, pt_raw_counts *counts,
                           pt_timestamps *timestamps) {
    *counts =
        (pt_raw_counts){.bitmaps = part->bitmaps, .uniform_count = part->uniform_counters.size / 8};
    PT_TRY(decode_counters(accumulator, part, scratch, counts, timestamps));
    PT_TRY_ALLOC(counts->uniform_counters =
                     to_host_words(part->uniform_counters, 8, part->reader.big_endian, scratch));

    PT_SCOPED(pt_raw_targets_free) pt_raw_targets targets = {.part = part,
                                                             .usual = &accumulator->functions};
    for (size_t i = 0; i < accumulator->valued_records.count; i++)
        PT_TRY(decode_record_values(&accumulator->valued_records.items[i], file, &targets, scratch,
                                    counts));
    return NULL;
}

bool pt_has_implausible_count(const pt_raw_counts *counts, size_t counter_count) {
    for (size_t i = 0; counts->counter_bits > PT_PLAUSIBLE_COUNT && i < counter_count; i++)
        if (counter_at(counts, i) > PT_PLAUSIBLE_COUNT)
            return true;
    return false;
}

static void add_carefully(pt_raw_accumulator *accumulator, const pt_raw_counts *counts,
                          size_t start, size_t end, uint64_t weight) {
    for (size_t i = start; i < end; i++)
        accumulator->overflowed |=
            pt_add_weighted(&accumulator->counters[i], counter_at(counts, i), weight, PT_COUNT_MAX);
}

static void add_counters(pt_raw_accumulator *accumulator, const pt_raw_counts *counts,
                         uint64_t weight) {
    /*
     * ORing a profile's counters gives a bound on each, and `ceiling` is the sum of those bounds.
     * While that does not overflow no counter can, and the vector loop need not check.
     */
    bool may_overflow =
        pt_add_weighted(&accumulator->ceiling, counts->counter_bits, weight, PT_COUNT_MAX);
    if (weight == 1 && !may_overflow) {
        pt_kernels_ranked(0)->add_blocks(accumulator->counters, counts->counters,
                                         counts->used_blocks, counts->used_block_count);
    } else {
        for (size_t i = 0; i < counts->used_block_count; i++) {
            size_t start = (size_t)counts->used_blocks[i] * PT_BLOCK_COUNTERS;
            add_carefully(accumulator, counts, start, start + PT_BLOCK_COUNTERS, weight);
        }
    }
    size_t after_blocks = accumulator->counter_count / PT_BLOCK_COUNTERS * PT_BLOCK_COUNTERS;
    add_carefully(accumulator, counts, after_blocks, accumulator->counter_count, weight);
}

static pt_error *add_values(pt_raw_accumulator *accumulator, const pt_raw_counts *counts,
                            uint64_t weight) {
    pt_function *functions = accumulator->profile->functions.items;
    for (size_t i = 0; accumulator->additions == 1 && i < accumulator->valued_records.count; i++)
        if (accumulator->valued_records.items[i].function != PT_NO_FUNCTION)
            pt_sort_sites_by_value(&functions[accumulator->valued_records.items[i].function]);

    for (const pt_site_values *site = counts->sites; site; site = site->next) {
        pt_function *function = &functions[site->function];
        bool overflow = false;
        PT_TRY_ALLOC((accumulator->additions ? pt_site_add : pt_site_copy)(
            &function->sites[site->site], &site->values, weight, &accumulator->profile->arena,
            &overflow));
        if (overflow)
            function->conflicts |= 1 << PT_CONFLICT_OVERFLOW;
    }
    return NULL;
}

pt_error *pt_accumulator_add(pt_raw_accumulator *accumulator, const pt_raw_counts *counts,
                             uint64_t weight) {
    assert(counts->used_block_count <= accumulator->counter_count / PT_BLOCK_COUNTERS);
    add_counters(accumulator, counts, weight);
    for (size_t i = 0; i < counts->bitmaps.size; i++)
        accumulator->bitmaps[i] |= counts->bitmaps.data[i];
    for (size_t i = 0; i < counts->uniform_count; i++)
        pt_add_weighted(&accumulator->uniform_counters[i], counts->uniform_counters[i], weight,
                        PT_COUNT_MAX);
    PT_TRY(add_values(accumulator, counts, weight));
    accumulator->additions++;
    return NULL;
}

static int compare_timestamps(const void *left, const void *right) {
    const pt_keyed *a = left;
    const pt_keyed *b = right;
    return a->key != b->key ? PT_COMPARE(a->key, b->key) : PT_COMPARE(a->value, b->value);
}

pt_error *pt_add_timestamp_trace(pt_timestamps *timestamps, uint64_t weight, pt_profile *profile) {
    if (timestamps->count == 0)
        return NULL;
    PT_SORT(timestamps, compare_timestamps);
    pt_trace trace = {weight, PT_ARENA_NEW(&profile->arena, uint64_t, timestamps->count),
                      timestamps->count};
    PT_TRY_ALLOC(trace.name_md5s && PT_PUSH(&profile->traces, trace));
    for (size_t i = 0; i < trace.length; i++)
        trace.name_md5s[i] = timestamps->items[i].value;
    profile->traces_seen++;
    return NULL;
}
