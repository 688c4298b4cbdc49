#include "profile/raw/accumulator.h"

#include "profile/combine.h"
#include "profile/names.h"
#include "profile/uniformity.h"

#include <inttypes.h>

enum {
    TIMESTAMP_SIZE = 8,
    SPARE_COUNTERS = 1 << 20,
};

/* The state of decoding one part's records. */
typedef struct {
    pt_raw_accumulator *accumulator;
    const pt_raw_part *part;
    uint64_t *owned;          /* a bit per counter: whether a record has it */
    uint64_t discarded_count; /* counters of definitions that the linker discarded */
    uint64_t bitmap_bytes;
    uint64_t site_count;
    size_t value_data_limit;
} decoder;

static pt_error *bad_record(pt_string name, const char *problem) {
    return pt_error_new(PT_ERROR_MALFORMED, "malformed: the record of '%.*s' %s",
                        PT_STRING_ARGS(name), problem);
}

static bool is_owned(const decoder *state, uint64_t counter) {
    return state->owned[counter / 64] >> counter % 64 & 1;
}

/* False if another record has any of them. */
static bool take_counters(decoder *state, uint64_t first, uint64_t count) {
    uint64_t clashes = 0;
    for (uint64_t at = first, end = first + count; at < end; at = (at | 63) + 1) {
        uint64_t length = PT_MIN(end - at, 64 - at % 64);
        uint64_t bits = UINT64_MAX >> (64 - length) << at % 64;
        clashes |= state->owned[at / 64] & bits;
        state->owned[at / 64] |= bits;
    }
    return !clashes;
}

static bool fits(uint64_t offset, uint64_t size, uint64_t section_size) {
    return offset <= section_size && size <= section_size - offset;
}

static pt_error *attach_counters(decoder *state, const pt_raw_record *record,
                                 pt_function *function) {
    const pt_raw_part *part = state->part;
    pt_raw_accumulator *accumulator = state->accumulator;
    uint64_t first = record->counters_offset / pt_counter_size(part);
    if (record->counters_offset % pt_counter_size(part) ||
        !fits(first, record->counter_count, part->counter_count))
        return bad_record(function->name, "has counters outside the counter section");
    if (!take_counters(state, first, record->counter_count))
        return bad_record(function->name, "has the counters of another function");

    uint32_t timestamp_counters = record->counter_count - function->counter_count;
    function->counters = accumulator->counters + first + timestamp_counters;
    PT_TRY_ALLOC(!timestamp_counters ||
                 PT_PUSH(&accumulator->timed_records,
                         (pt_timed_record){record->name_md5, record->counters_offset}));

    if (!fits(record->bitmap_offset, record->bitmap_size, part->bitmaps.size) ||
        (state->bitmap_bytes += record->bitmap_size) > part->bitmaps.size)
        return bad_record(function->name, "has a bitmap outside the bitmap section");
    function->bitmap = record->bitmap_size ? accumulator->bitmaps + record->bitmap_offset : NULL;

    if (part->uniform_counters.size &&
        (record->uniform_offset % 8 ||
         !fits(record->uniform_offset, function->counter_count * UINT64_C(8),
               part->uniform_counters.size)))
        return bad_record(function->name, "has uniform counters outside their section");
    return NULL;
}

/* A definition that the linker discarded never ran, so it gets counters that stay zero. */
static pt_error *attach_zeros(decoder *state, pt_function *function) {
    state->discarded_count += (uint64_t)function->counter_count + function->bitmap_size;
    if (state->discarded_count > state->part->counter_count + SPARE_COUNTERS)
        return bad_record(function->name, "has the counters of another function");
    pt_arena *arena = &state->accumulator->profile->arena;
    PT_TRY_ALLOC(function->counters = PT_ARENA_NEW(arena, uint64_t, function->counter_count));
    PT_TRY_ALLOC(function->bitmap = PT_ARENA_NEW(arena, uint8_t, function->bitmap_size));
    return NULL;
}

static pt_error *add_function(decoder *state, const pt_raw_record *record, pt_symbol *symbol,
                              bool discarded) {
    pt_raw_accumulator *accumulator = state->accumulator;
    uint32_t timestamp_counters = state->part->version & PT_VARIANT_TEMPORAL
                                      ? TIMESTAMP_SIZE / (uint32_t)pt_counter_size(state->part)
                                      : 0;
    if (record->counter_count <= timestamp_counters)
        return bad_record(symbol->name, "has no counters");
    pt_function *function = pt_profile_add_function(accumulator->profile, symbol, record->hash);
    PT_TRY_ALLOC(function);
    function->counter_count = record->counter_count - timestamp_counters;
    function->bitmap_size = record->bitmap_size;
    PT_TRY(discarded ? attach_zeros(state, function) : attach_counters(state, record, function));
    PT_TRY_ALLOC(
        !state->part->uniform_counters.size ||
        PT_PUSH(&accumulator->uniform_offsets, discarded ? UINT64_MAX : record->uniform_offset));

    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        function->site_counts[kind] = record->site_counts[kind];
    size_t site_count = pt_function_site_total(function);
    if (site_count == 0)
        return NULL;
    if ((state->site_count += site_count) > state->value_data_limit)
        return pt_error_new(PT_ERROR_TRUNCATED, "truncated: ends inside the value data");
    PT_TRY_ALLOC(function->sites =
                     PT_ARENA_NEW(&accumulator->profile->arena, pt_value_site, site_count));
    return NULL;
}

/*
 * When a weak function is defined twice, both records survive the link and point at the counters
 * of the first definition. Reading both would count every call twice.
 */
static pt_error *add_record(decoder *state, const pt_raw_record *record) {
    pt_profile *profile = state->accumulator->profile;
    pt_symbol *symbol = pt_profile_add_symbol(profile, record->name_md5, (pt_string){0});
    PT_TRY_ALLOC(symbol);
    if (symbol->name.size == 0)
        return pt_error_new(PT_ERROR_MALFORMED,
                            "malformed: no function name has the MD5 %016" PRIx64,
                            record->name_md5);

    uint64_t first = record->counters_offset / pt_counter_size(state->part);
    bool discarded = symbol->first_function > state->accumulator->first_function &&
                     first < state->part->counter_count && is_owned(state, first);
    if (!discarded || !pt_profile_find(profile, record->name_md5, record->hash))
        PT_TRY(add_function(state, record, symbol, discarded));

    pt_valued_record valued = {discarded ? PT_NO_FUNCTION : (uint32_t)profile->functions.count - 1,
                               {0}};
    bool has_sites = false;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        has_sites |= (valued.site_counts[kind] = record->site_counts[kind]) != 0;
    PT_TRY_ALLOC(!has_sites || PT_PUSH(&state->accumulator->valued_records, valued));
    return NULL;
}

static pt_error *add_stored_record(decoder *state, size_t index) {
    pt_raw_record record = pt_decode_record(&state->part->reader, state->part->records.data, index);
    return add_record(state, &record);
}

/* A counter-only profile has no value data. */
static pt_error *add_correlated_record(decoder *state, pt_raw_record record) {
    memset(record.site_counts, 0, sizeof record.site_counts);
    return add_record(state, &record);
}

static pt_error *correlate(const pt_raw_part *part, const pt_correlator *correlator,
                           pt_bytes binary_id, pt_correlation *found) {
    if (!correlator)
        return pt_error_new(PT_ERROR_USAGE,
                            "holds only counters; name the program that wrote it with "
                            "--binary-file or --debug-info, or use --correlate");
    pt_correlation_request request = {binary_id, part->version};
    PT_TRY(correlator->find(correlator->context, &request, found));
    if (found->counters_size && found->counters_size != part->counters.size)
        return pt_error_new(PT_ERROR_INCOMPATIBLE,
                            "has %s counters than the program that it is correlated with",
                            found->counters_size > part->counters.size ? "fewer" : "more");
    return NULL;
}

static pt_error *decode_symbols(const pt_raw_part *part, const pt_correlation *source,
                                unsigned threads, pt_profile *profile) {
    PT_TRY_ALLOC(pt_profile_reserve(profile, profile->functions.count + source->record_count,
                                    profile->symbols.count + source->record_count));
    for (size_t i = 0; i < source->record_count; i++) {
        if (i + PT_LOOK_AHEAD < part->record_count)
            pt_profile_prefetch(profile, pt_record_name_md5(part, i + PT_LOOK_AHEAD));
        uint64_t md5 = source->records ? source->records[i].name_md5 : pt_record_name_md5(part, i);
        PT_TRY_ALLOC(pt_profile_add_symbol(profile, md5, (pt_string){0}));
    }
    PT_TRY(pt_decode_names(source->names, PT_NAMES_OF_SYMBOLS, threads, profile));
    return pt_decode_names(part->vtable_names, PT_NAMES_OF_VTABLES, threads, profile);
}

static pt_error *allocate_sums(pt_raw_accumulator *accumulator, const pt_raw_part *part) {
    pt_arena *arena = &accumulator->profile->arena;
    accumulator->counter_count = part->counter_count;
    PT_TRY_ALLOC(accumulator->counters = PT_ARENA_NEW(arena, uint64_t, part->counter_count));
    PT_TRY_ALLOC(accumulator->bitmaps = PT_ARENA_NEW(arena, uint8_t, part->bitmaps.size));
    PT_TRY_ALLOC(accumulator->uniform_counters =
                     PT_ARENA_NEW(arena, uint64_t, part->uniform_counters.size / 8));
    return NULL;
}

pt_error *pt_accumulator_start(pt_raw_accumulator *accumulator, const pt_raw_part *part,
                               const pt_correlator *correlator, unsigned threads,
                               pt_profile *profile) {
    *accumulator =
        (pt_raw_accumulator){.profile = profile, .first_function = profile->functions.count};
    size_t first_id = profile->binary_ids.count;
    PT_TRY(pt_set_raw_kind(profile, part));
    PT_TRY(pt_decode_binary_ids(part->binary_ids, part->reader.big_endian, profile));

    pt_correlation source = {.record_count = part->record_count, .names = part->names};
    if (part->record_count == 0 && part->names.size == 0 && part->counter_count > 0) {
        bool has_id = profile->binary_ids.count > first_id;
        PT_TRY(correlate(part, correlator,
                         has_id ? profile->binary_ids.items[first_id] : (pt_bytes){0}, &source));
    }
    PT_TRY(decode_symbols(part, &source, threads, profile));
    PT_TRY(allocate_sums(accumulator, part));

    PT_SCOPED(pt_free_pointer) uint64_t *owned = calloc(part->counter_count / 64 + 1, 8);
    PT_TRY_ALLOC(owned);
    decoder state = {accumulator, part, owned, .value_data_limit = part->bytes_after};
    for (size_t i = 0; i < source.record_count; i++) {
        if (i + PT_LOOK_AHEAD < part->record_count)
            pt_profile_prefetch(profile, pt_record_name_md5(part, i + PT_LOOK_AHEAD));
        PT_TRY(source.records ? add_correlated_record(&state, source.records[i])
                              : add_stored_record(&state, i));
    }
    return accumulator->valued_records.count ? pt_index_functions(part, &accumulator->functions)
                                             : NULL;
}

pt_error *pt_accumulator_finish(pt_raw_accumulator *accumulator) {
    pt_profile *profile = accumulator->profile;
    size_t function_count = profile->functions.count - accumulator->first_function;
    for (size_t i = 0;
         (accumulator->overflowed || accumulator->uniform_offsets.count) && i < function_count;
         i++) {
        pt_function *function = &profile->functions.items[accumulator->first_function + i];
        for (uint32_t j = 0; accumulator->overflowed && j < function->counter_count; j++)
            if (function->counters[j] == PT_COUNT_MAX)
                function->conflicts |= 1 << PT_CONFLICT_OVERFLOW;
        if (accumulator->uniform_offsets.count &&
            accumulator->uniform_offsets.items[i] != UINT64_MAX) {
            pt_uniformity runs = {.all_runs = function->counters,
                                  .uniform_runs = accumulator->uniform_counters +
                                                  accumulator->uniform_offsets.items[i] / 8};
            PT_TRY_ALLOC(pt_uniformity_add(function, &runs, 1, &profile->arena));
        }
    }
    return NULL;
}

void pt_accumulator_free(pt_raw_accumulator *accumulator) {
    PT_VECTOR_FREE(&accumulator->valued_records);
    PT_VECTOR_FREE(&accumulator->timed_records);
    PT_VECTOR_FREE(&accumulator->uniform_offsets);
    pt_map_free(&accumulator->functions.by_distance);
}
