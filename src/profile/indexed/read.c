/* Reads indexed profiles by walking the chains in file order; the buckets serve only look-ups. */
#include "profile/indexed/indexed.h"

#include "format/indexed.h"
#include "profile/names.h"
#include "profile/uniformity.h"
#include "profile/values.h"

#include <inttypes.h>

enum { ENTRY_HEADER_SIZE = 24, RECORD_HEADER_SIZE = 16, CUTOFF_SIZE = 24 };

enum { READ_AHEAD = 2048, USUAL_ENTRY_SIZE = 256 };

typedef struct {
    uint64_t buckets;
    uint64_t binary_ids; /* each 0 if the file has no such part */
    uint64_t traces;
    uint64_t vtable_names;
} part_offsets;

typedef struct {
    pt_profile *profile;
    pt_shortcut *shortcut; /* may be NULL */
} destination;

static pt_error *read_header(pt_cursor *file, pt_profile *profile, part_offsets *offsets) {
    pt_cursor_skip(file, 8);
    uint64_t word = pt_cursor_u64(file);
    PT_TRY(pt_cursor_check(file, "the header"));
    uint64_t version = word & PT_VERSION_MASK;
    if (version < PT_INDEXED_OLDEST || version > PT_INDEXED_NEWEST)
        return pt_error_new(PT_ERROR_UNSUPPORTED,
                            "indexed profile version %" PRIu64
                            " is not supported; proftally reads 1 to %d",
                            version, PT_INDEXED_NEWEST);
    if (word & PT_VARIANT_MEMPROF)
        return pt_foreign_profile_error("memprof");
    profile->form = PT_FORM_INDEXED;
    profile->version = (uint32_t)version;
    profile->producers = pt_indexed_producer(profile->version);
    profile->variant = word & ~PT_VERSION_MASK;

    uint64_t spare = pt_cursor_u64(file);
    if (pt_cursor_u64(file) != 0)
        return pt_error_new(PT_ERROR_MALFORMED, "malformed: names are not hashed with MD5");
    offsets->buckets = pt_cursor_u64(file);
    pt_cursor_skip(file, version >= PT_INDEXED_MEMPROF ? 8 : 0);
    if (version >= PT_INDEXED_OLDEST_WRITTEN)
        offsets->binary_ids = version >= PT_INDEXED_BINARY_IDS ? pt_cursor_u64(file) : spare;
    offsets->traces = version >= PT_INDEXED_TRACES ? pt_cursor_u64(file) : 0;
    offsets->vtable_names = version >= PT_INDEXED_VTABLES ? pt_cursor_u64(file) : 0;
    return pt_cursor_check(file, "the header");
}

/* Summaries are always computed afresh from the counters. */
static void skip_summary(pt_cursor *file) {
    uint64_t field_count = pt_cursor_u64(file);
    uint64_t cutoff_count = pt_cursor_u64(file);
    pt_cursor_array(file, field_count, 8);
    pt_cursor_array(file, cutoff_count, CUTOFF_SIZE);
}

static uint64_t *copy_words(pt_bytes words, pt_arena *arena) {
    uint64_t *copy = pt_arena_copy(arena, words.data, words.size);
    for (size_t i = 0; copy && PT_HOST_IS_BIG_ENDIAN && i < words.size / 8; i++)
        copy[i] = __builtin_bswap64(copy[i]);
    return copy;
}

/* A count, that many items of `width` bytes, and padding to a whole word. */
static pt_bytes take_padded(pt_cursor *data, size_t width) {
    pt_bytes bytes = pt_cursor_array(data, pt_cursor_u64(data), width);
    pt_cursor_skip(data, -bytes.size % 8);
    return bytes;
}

static pt_error *read_bitmap(pt_cursor *data, size_t width, pt_function *function,
                             pt_arena *arena) {
    pt_bytes stored = take_padded(data, width);
    if (stored.size == 0)
        return NULL;
    PT_TRY_ALLOC(function->bitmap = pt_arena_alloc(arena, stored.size / width));
    function->bitmap_size = (uint32_t)(stored.size / width);
    for (size_t i = 0; i < function->bitmap_size; i++)
        function->bitmap[i] = stored.data[i * width];
    return NULL;
}

/*
 * Whether the records of a name, in version 14, fill their space exactly with bitmaps of that
 * width. No compiler gives a function both a bitmap and uniformity bits.
 */
static bool fits_width(pt_cursor data, size_t width) {
    while (pt_cursor_left(&data) && !data.overrun) {
        pt_cursor_skip(&data, 8);
        pt_cursor_array(&data, pt_cursor_u64(&data), 8);
        bool has_bitmap = take_padded(&data, width).size;
        bool has_uniformity = take_padded(&data, 1).size;
        uint32_t value_size = pt_cursor_u32(&data);
        if ((has_bitmap && has_uniformity) || value_size < 8 || value_size % 8)
            return false;
        pt_cursor_skip(&data, value_size - 4);
    }
    return !data.overrun;
}

/* proftally 0.1 went on writing a word for each byte in version 14, and nothing marks its files. */
static size_t find_bitmap_width(pt_cursor data, uint32_t version) {
    size_t width = pt_indexed_bitmap_width(version);
    return width == 8 || fits_width(data, width) || !fits_width(data, 8) ? width : 8;
}

static pt_error *read_uniformity(pt_cursor *data, pt_function *function, pt_arena *arena) {
    pt_uniformity stored = {.bits = take_padded(data, 1)};
    PT_TRY_ALLOC(!stored.bits.size || pt_uniformity_add(function, &stored, 1, arena));
    return NULL;
}

static pt_error *read_values(pt_cursor *data, pt_function *function, pt_arena *arena) {
    pt_value_block block;
    PT_TRY(pt_read_value_block(data, &block));
    size_t site_count = 0;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        site_count += block.site_lengths[kind].size;
    if (site_count == 0)
        return NULL;

    pt_value_site *site = function->sites = PT_ARENA_NEW(arena, pt_value_site, site_count);
    PT_TRY_ALLOC(site);
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++) {
        pt_bytes lengths = block.site_lengths[kind];
        function->site_counts[kind] = (uint32_t)lengths.size;
        for (size_t i = 0; i < lengths.size; i++)
            PT_TRY_ALLOC(pt_decode_site(&block.values[kind], lengths.data[i], arena, site++));
    }
    return NULL;
}

static pt_error *read_record(pt_cursor *data, size_t bitmap_width, pt_symbol *symbol,
                             pt_profile *profile) {
    size_t start = data->position;
    uint32_t version = profile->version;
    uint64_t hash = pt_cursor_u64(data);
    uint64_t counter_count =
        version >= PT_INDEXED_COUNTER_COUNT ? pt_cursor_u64(data) : pt_cursor_left(data) / 8;
    pt_bytes counters = pt_cursor_array(data, counter_count, 8);

    pt_function *function = pt_profile_add_function(profile, symbol, hash);
    PT_TRY_ALLOC(function && (function->counters = copy_words(counters, &profile->arena)));
    function->counter_count = (uint32_t)(counters.size / 8);
    if (version >= PT_INDEXED_BITMAPS)
        PT_TRY(read_bitmap(data, bitmap_width, function, &profile->arena));
    if (version >= PT_INDEXED_UNIFORMITY)
        PT_TRY(read_uniformity(data, function, &profile->arena));
    if (data->overrun || counters.size == 0)
        return pt_error_at(PT_ERROR_MALFORMED, start, "malformed record of '%.*s'",
                           PT_STRING_ARGS(symbol->name));
    return version >= PT_INDEXED_VALUES ? read_values(data, function, &profile->arena) : NULL;
}

/* The function of the sum to which a name's data adds nothing but counters, or NULL. */
static pt_function *find_plain_match(pt_shortcut *shortcut, uint64_t md5, pt_bytes data,
                                     uint32_t version) {
    /* After the counters come no bitmap, no uniformity and value data of 8 bytes. */
    size_t tail_size =
        (size_t)8 * (1U + (version >= PT_INDEXED_BITMAPS) + (version >= PT_INDEXED_UNIFORMITY));
    if (version < PT_INDEXED_VALUES || data.size <= RECORD_HEADER_SIZE + tail_size)
        return NULL;
    size_t counter_count = (data.size - RECORD_HEADER_SIZE - tail_size) / 8;
    const uint8_t *tail = data.data + data.size - tail_size;
    bool plain = pt_load64(data.data + 8, false) == counter_count &&
                 pt_load64(data.data + RECORD_HEADER_SIZE, false) <= PT_COUNT_MAX &&
                 pt_load64(tail + tail_size - 8, false) == 8;
    for (size_t i = 0; i + 8 < tail_size; i += 8)
        plain &= pt_load64(tail + i, false) == 0;

    return plain ? pt_shortcut_target(shortcut, md5, pt_load64(data.data, false), counter_count)
                 : NULL;
}

static pt_error *read_entry(pt_cursor *chains, const destination *to) {
    pt_profile *profile = to->profile;
    size_t start = chains->position;
    /* Where an entry starts depends on the one before, which defeats the processor's look-ahead. */
    if (pt_cursor_left(chains) > READ_AHEAD + USUAL_ENTRY_SIZE)
        pt_prefetch_text(
            (pt_string){(const char *)chains->data + start + READ_AHEAD, USUAL_ENTRY_SIZE});
    uint64_t md5 = pt_cursor_u64(chains);
    uint64_t name_size = pt_cursor_u64(chains);
    uint64_t data_size = pt_cursor_u64(chains);
    pt_string name = pt_string_of_bytes(pt_cursor_bytes(chains, name_size));
    pt_cursor data = *chains;
    pt_bytes records = pt_cursor_bytes(chains, data_size);
    if (chains->overrun || name_size == 0 || data_size == 0 || data_size % 8)
        return pt_error_at(PT_ERROR_MALFORMED, start, "malformed function table");

    pt_function *match =
        to->shortcut ? find_plain_match(to->shortcut, md5, records, profile->version) : NULL;
    if (match) {
        const uint8_t *counters = records.data + RECORD_HEADER_SIZE;
        PT_TRY_ALLOC(pt_counters_are_zero(counters, match->counter_count) ||
                     PT_PUSH(&to->shortcut->additions, (pt_addition){match, counters}));
        return NULL;
    }

    pt_symbol *symbol = pt_profile_add_symbol(profile, md5, name);
    PT_TRY_ALLOC(symbol);
    data.size = chains->position;
    for (size_t width = find_bitmap_width(data, profile->version); pt_cursor_left(&data);)
        PT_TRY(read_record(&data, width, symbol, profile));
    return NULL;
}

static pt_error *read_functions(pt_cursor *file, uint64_t buckets_offset, const destination *to) {
    pt_cursor chains = *file;
    pt_cursor_seek(file, buckets_offset);
    uint64_t bucket_count = pt_cursor_u64(file);
    uint64_t name_count = pt_cursor_u64(file);
    pt_cursor_array(file, bucket_count, 8);
    PT_TRY(pt_cursor_check(file, "the function table"));
    if (buckets_offset < chains.position ||
        name_count > (buckets_offset - chains.position) / ENTRY_HEADER_SIZE)
        return pt_error_at(PT_ERROR_MALFORMED, buckets_offset, "malformed function table");

    chains.size = (size_t)buckets_offset;
    /* The sum of no inputs has no flags, and must still mix with anything. */
    to->profile->kind_is_known = to->profile->variant || name_count;
    size_t expected = to->shortcut ? 0 : (size_t)name_count;
    PT_TRY_ALLOC(pt_profile_reserve(to->profile, expected, expected));
    for (uint64_t read = 0, chain_left = 0; read < name_count; read++, chain_left--) {
        if (chain_left == 0 && (chain_left = pt_cursor_u16(&chains)) == 0)
            return pt_error_at(PT_ERROR_MALFORMED, chains.position, "malformed function table");
        PT_TRY(read_entry(&chains, to));
    }
    return NULL;
}

/* A part that starts with its size. */
static pt_error *find_part(pt_cursor *file, uint64_t offset, const char *what, pt_bytes *part) {
    *part = (pt_bytes){0};
    if (offset == 0)
        return NULL;
    pt_cursor_seek(file, offset);
    *part = pt_cursor_bytes(file, pt_cursor_u64(file));
    return pt_cursor_check(file, what);
}

static pt_error *read_traces(pt_cursor *file, uint64_t offset, pt_profile *profile) {
    pt_cursor_seek(file, offset);
    uint64_t count = pt_cursor_u64(file);
    profile->traces_seen = pt_cursor_u64(file);
    for (uint64_t i = 0; i < count && !file->overrun; i++) {
        pt_trace trace = {.weight = pt_cursor_u64(file)};
        pt_bytes words = pt_cursor_array(file, pt_cursor_u64(file), 8);
        trace.length = words.size / 8;
        trace.name_md5s = copy_words(words, &profile->arena);
        PT_TRY_ALLOC(trace.name_md5s && PT_PUSH(&profile->traces, trace));
    }
    return pt_cursor_check(file, "the temporal traces");
}

pt_error *pt_decode_indexed(pt_bytes bytes, pt_shortcut *shortcut, pt_profile *profile) {
    pt_cursor file = pt_cursor_on(bytes, false);
    part_offsets offsets = {0};
    PT_TRY(read_header(&file, profile, &offsets));
    if (profile->version >= PT_INDEXED_SUMMARY) {
        skip_summary(&file);
        if (profile->variant & PT_VARIANT_CONTEXT_SENSITIVE)
            skip_summary(&file);
    }
    PT_TRY(pt_cursor_check(&file, "the summary"));
    PT_TRY(read_functions(&file, offsets.buckets, &(destination){profile, shortcut}));

    pt_bytes part;
    PT_TRY(find_part(&file, offsets.binary_ids, "the binary ids", &part));
    PT_TRY(pt_decode_binary_ids(part, false, profile));
    PT_TRY(find_part(&file, offsets.vtable_names, "the vtable names", &part));
    PT_TRY(pt_decode_names(part, PT_NAMES_OF_VTABLES, 1, profile));
    bool has_traces = offsets.traces && (profile->variant & PT_VARIANT_TEMPORAL);
    return has_traces ? read_traces(&file, offsets.traces, profile) : NULL;
}
