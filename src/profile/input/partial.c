/*
 * Numbers are ULEB128, but hashes are eight bytes, little-endian. A list or a string starts with
 * its length. Each put_ function is followed by the take_ function that reads it back.
 */
#include "profile/input/partial.h"

#include "base/cursor.h"
#include "profile/combine.h"
#include "profile/uniformity.h"

#define MAGIC UINT64_C(0x816d7573747000fe) /* "\xfe\0ptsum\x81" */

enum { MAGIC_SIZE = 8, HAS_UNIFORMITY = 1, HAS_UNIFORM_RUNS = 2 };

typedef struct {
    pt_cursor cursor;
    pt_profile *sum;
} reader;

static uint64_t take_number(reader *input) { return pt_cursor_uleb128(&input->cursor); }

/* Every item takes a byte or more, so what a length can make us allocate is bounded. */
static uint32_t take_length(reader *input) {
    uint64_t length = take_number(input);
    if (length <= PT_MIN(pt_cursor_left(&input->cursor), (size_t)UINT32_MAX))
        return (uint32_t)length;
    pt_cursor_fail(&input->cursor);
    return 0;
}

static void put_bytes(pt_output *output, pt_bytes bytes) {
    pt_put_uleb128(output, bytes.size);
    pt_put_bytes(output, bytes.data, bytes.size);
}

static pt_bytes take_bytes(reader *input) {
    return pt_cursor_bytes(&input->cursor, take_length(input));
}

/* For bytes that a later addition changes in place. NULL `data` if out of memory. */
static pt_bytes take_own_bytes(reader *input) {
    pt_bytes bytes = take_bytes(input);
    return (pt_bytes){pt_arena_copy(&input->sum->arena, bytes.data, bytes.size), bytes.size};
}

static void put_counts(pt_output *output, const uint64_t *counts, size_t length) {
    for (size_t i = 0; i < length; i++)
        pt_put_uleb128(output, counts[i]);
}

static uint64_t *take_counts(reader *input, size_t length) {
    uint64_t *counts = pt_arena_alloc(&input->sum->arena, length * sizeof(uint64_t));
    for (size_t i = 0; counts && i < length; i++)
        counts[i] = take_number(input);
    return counts;
}

static void put_symbol(pt_output *output, uint64_t md5, pt_string name) {
    pt_put_word(output, md5);
    put_bytes(output, pt_bytes_of_string(name));
}

static pt_symbol *take_symbol(reader *input) {
    uint64_t md5 = pt_cursor_u64(&input->cursor);
    return pt_profile_add_symbol(input->sum, md5, pt_string_of_bytes(take_bytes(input)));
}

static void put_sites(pt_output *output, const pt_function *function) {
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        pt_put_uleb128(output, function->site_counts[kind]);
    for (size_t i = 0, total = pt_function_site_total(function); i < total; i++) {
        const pt_value_site *site = &function->sites[i];
        pt_put_uleb128(output, site->count);
        for (uint32_t j = 0; j < site->count; j++) {
            pt_put_word(output, site->values[j].value);
            pt_put_uleb128(output, site->values[j].count);
        }
    }
}

static pt_error *take_sites(reader *input, pt_function *function) {
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        function->site_counts[kind] = take_length(input);
    size_t total = pt_function_site_total(function);
    pt_arena *arena = &input->sum->arena;
    PT_TRY_ALLOC(!total || (function->sites = PT_ARENA_NEW(arena, pt_value_site, total)));
    for (size_t i = 0; i < total; i++) {
        pt_value_site *site = &function->sites[i];
        site->count = site->capacity = take_length(input);
        PT_TRY_ALLOC(!site->count || (site->values = PT_ARENA_NEW(arena, pt_value, site->count)));
        for (uint32_t j = 0; j < site->count; j++) {
            site->values[j].value = pt_cursor_u64(&input->cursor);
            site->values[j].count = take_number(input);
        }
    }
    return NULL;
}

static void put_uniformity(pt_output *output, const pt_function *function) {
    const pt_uniformity *uniformity = function->uniformity;
    pt_put_uleb128(output, !uniformity            ? 0
                           : uniformity->all_runs ? HAS_UNIFORM_RUNS
                                                  : HAS_UNIFORMITY);
    if (uniformity)
        put_bytes(output, uniformity->bits);
    if (uniformity && uniformity->all_runs) {
        put_counts(output, uniformity->all_runs, function->counter_count);
        put_counts(output, uniformity->uniform_runs, function->counter_count);
    }
}

static pt_error *take_uniformity(reader *input, pt_function *function) {
    uint64_t form = take_number(input);
    if (form == 0)
        return NULL;
    pt_uniformity *uniformity = PT_ARENA_NEW(&input->sum->arena, pt_uniformity, 1);
    PT_TRY_ALLOC(uniformity && (uniformity->bits = take_own_bytes(input)).data);
    if (form == HAS_UNIFORM_RUNS)
        PT_TRY_ALLOC((uniformity->all_runs = take_counts(input, function->counter_count)) &&
                     (uniformity->uniform_runs = take_counts(input, function->counter_count)));
    function->uniformity = uniformity;
    return NULL;
}

static void put_function(pt_output *output, const pt_function *function) {
    put_symbol(output, function->name_md5, function->name);
    pt_put_word(output, function->hash);
    pt_put_uleb128(output, function->conflicts);
    pt_put_uleb128(output, function->counter_count);
    put_counts(output, function->counters, function->counter_count);
    put_bytes(output, (pt_bytes){function->bitmap, function->bitmap_size});
    put_sites(output, function);
    put_uniformity(output, function);
}

static pt_error *take_function(reader *input) {
    pt_symbol *symbol = take_symbol(input);
    PT_TRY_ALLOC(symbol);
    pt_function *function =
        pt_profile_add_function(input->sum, symbol, pt_cursor_u64(&input->cursor));
    PT_TRY_ALLOC(function);
    function->conflicts = take_number(input) & ((1U << PT_CONFLICT_KIND_COUNT) - 1);
    function->counter_count = take_length(input);
    if (!input->cursor.overrun && (function->name.size == 0 || function->counter_count == 0))
        return pt_error_at(PT_ERROR_MALFORMED, input->cursor.position, "malformed function");
    PT_TRY_ALLOC(function->counters = take_counts(input, function->counter_count));
    pt_bytes bitmap = take_bytes(input);
    function->bitmap_size = (uint32_t)bitmap.size;
    PT_TRY_ALLOC(!bitmap.size ||
                 (function->bitmap = pt_arena_copy(&input->sum->arena, bitmap.data, bitmap.size)));
    PT_TRY(take_sites(input, function));
    return take_uniformity(input, function);
}

static void put_trace(pt_output *output, const pt_trace *trace) {
    pt_put_uleb128(output, trace->weight);
    pt_put_uleb128(output, trace->length);
    pt_put_words(output, trace->name_md5s, trace->length);
}

static pt_error *take_trace(reader *input) {
    pt_trace trace = {.weight = take_number(input)};
    trace.length = take_length(input);
    PT_TRY_ALLOC(trace.name_md5s = PT_ARENA_NEW(&input->sum->arena, uint64_t, trace.length));
    for (size_t i = 0; i < trace.length; i++)
        trace.name_md5s[i] = pt_cursor_u64(&input->cursor);
    PT_TRY_ALLOC(PT_PUSH(&input->sum->traces, trace));
    return NULL;
}

static pt_error *take_binary_id(reader *input) {
    pt_bytes id = take_bytes(input);
    PT_TRY_ALLOC(id.size == 0 || pt_profile_add_binary_id(input->sum, id));
    return NULL;
}

static void put_vtables(pt_output *output, const pt_profile *sum) {
    size_t count = 0;
    for (size_t i = 0; i < sum->symbols.count; i++)
        count += sum->symbols.items[i].is_vtable;
    pt_put_uleb128(output, count);
    for (size_t i = 0; count && i < sum->symbols.count; i++)
        if (sum->symbols.items[i].is_vtable)
            put_symbol(output, sum->symbols.items[i].md5, sum->symbols.items[i].name);
}

static pt_error *take_vtable(reader *input) {
    pt_symbol *symbol = take_symbol(input);
    PT_TRY_ALLOC(symbol);
    symbol->is_vtable = true;
    return NULL;
}

bool pt_is_partial(pt_bytes bytes) {
    return bytes.size >= MAGIC_SIZE && pt_load64(bytes.data, false) == MAGIC;
}

void pt_write_partial(const pt_profile *sum, pt_output *output) {
    pt_put_word(output, MAGIC);
    put_bytes(output, pt_bytes_of_string(pt_string_of(PT_VERSION)));
    pt_put_word(output, sum->variant);
    pt_put_uleb128(output, sum->kind_is_known);
    pt_put_uleb128(output, sum->producers);
    pt_put_uleb128(output, sum->traces_seen);
    pt_put_uleb128(output, sum->trace_source_count);

    pt_put_uleb128(output, sum->traces.count);
    for (size_t i = 0; i < sum->traces.count; i++)
        put_trace(output, &sum->traces.items[i]);
    put_counts(output, sum->traces_stand_for, sum->traces.count);
    pt_put_uleb128(output, sum->binary_ids.count);
    for (size_t i = 0; i < sum->binary_ids.count; i++)
        put_bytes(output, sum->binary_ids.items[i]);
    put_vtables(output, sum);
    pt_put_uleb128(output, sum->functions.count);
    for (size_t i = 0; i < sum->functions.count; i++)
        put_function(output, &sum->functions.items[i]);
}

static pt_error *take_list(reader *input, pt_error *(*take_item)(reader *input)) {
    for (uint32_t left = take_length(input); left && !input->cursor.overrun; left--)
        PT_TRY(take_item(input));
    return pt_cursor_check(&input->cursor, "a partial sum");
}

pt_error *pt_decode_partial(pt_bytes bytes, pt_profile *sum) {
    reader input = {pt_cursor_on(bytes, false), sum};
    pt_cursor_skip(&input.cursor, MAGIC_SIZE);
    pt_string release = pt_string_of_bytes(take_bytes(&input));
    if (!input.cursor.overrun && !pt_string_equal(release, pt_string_of(PT_VERSION)))
        return pt_error_new(PT_ERROR_UNSUPPORTED,
                            "is a partial sum from another release than proftally " PT_VERSION);
    sum->variant = pt_cursor_u64(&input.cursor) & ~(PT_VERSION_MASK | PT_VARIANT_MEMPROF);
    sum->kind_is_known = take_number(&input);
    sum->producers = (uint32_t)take_number(&input);
    sum->traces_seen = take_number(&input);
    sum->trace_source_count = (uint32_t)take_number(&input);

    PT_TRY(take_list(&input, take_trace));
    PT_TRY_ALLOC(sum->traces_stand_for = take_counts(&input, sum->traces.count));
    PT_TRY(take_list(&input, take_binary_id));
    PT_TRY(take_list(&input, take_vtable));
    PT_TRY(take_list(&input, take_function));
    if (pt_cursor_left(&input.cursor))
        return pt_error_at(PT_ERROR_MALFORMED, input.cursor.position,
                           "more bytes follow the partial sum");
    return NULL;
}
