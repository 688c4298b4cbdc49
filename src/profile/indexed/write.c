/* Every size is worked out first, so the file is written from start to end and may be a pipe. */
#include "profile/indexed/indexed.h"

#include "format/indexed.h"
#include "os/parallel.h"
#include "profile/indexed/layout.h"
#include "profile/uniformity.h"
#include "profile/values.h"

enum {
    ENTRY_HEADER_SIZE = 24,
    CHAIN_HEADER_SIZE = 2,
    FUNCTIONS_PER_THREAD = 2048,
    CHAINS_PER_PIECE = 512
};

/* A bucket's entries. One with aliases is written twice: for listing, and again for look-ups. */
typedef struct {
    size_t start;
    size_t end;
    bool with_aliases;
} chain;

typedef struct {
    const pt_profile *profile;
    const pt_indexed_options *options;
    pt_indexed_table table;
    pt_indexed_parts parts;
    uint64_t *chain_offsets; /* per bucket */
    bool any_aliases;
    PT_VECTOR(chain) piece_starts; /* the chain before each piece, which one task formats */
} writer;

static const pt_function *function_of(const writer *state, const pt_table_entry *entry, size_t i) {
    return state->table.functions.items[entry->first + i];
}

/* File order is random in memory, so without this a large profile waits on every function. */
static void fetch_ahead(const writer *state, const pt_table_entry *entry, bool with_contents) {
    if (entry->first + 2 * PT_LOOK_AHEAD >= state->table.functions.count)
        return;
    const pt_function *far = function_of(state, entry, 2 * PT_LOOK_AHEAD);
    pt_prefetch(&far->name_md5);
    pt_prefetch(&far->hash_aliases);
    if (with_contents) {
        const pt_function *near = function_of(state, entry, PT_LOOK_AHEAD);
        pt_prefetch(near->name.data);
        pt_prefetch(near->counters);
    }
}

static uint64_t record_size(const pt_function *function, unsigned version) {
    uint64_t size = 16 + 8 * (uint64_t)function->counter_count;
    if (version >= PT_INDEXED_BITMAPS)
        size +=
            8 + pt_align_up(pt_indexed_bitmap_width(version) * (uint64_t)function->bitmap_size, 8);
    if (version >= PT_INDEXED_UNIFORMITY)
        size += 8 + pt_align_up(pt_uniformity_size(function), 8);
    return size + pt_value_block_size(function, version >= PT_INDEXED_VTABLES);
}

static void put_record(const pt_function *function, uint64_t hash, unsigned version,
                       pt_output *output) {
    pt_put_word(output, hash);
    pt_put_word(output, function->counter_count);
    pt_put_words(output, function->counters, function->counter_count);
    if (version >= PT_INDEXED_BITMAPS) {
        pt_put_word(output, function->bitmap_size);
        if (pt_indexed_bitmap_width(version) == 1) {
            pt_put_bytes(output, function->bitmap, function->bitmap_size);
            pt_put_repeated(output, 0, -(size_t)function->bitmap_size % 8);
        } else {
            for (uint32_t i = 0; i < function->bitmap_size; i++)
                pt_put_word(output, function->bitmap[i]);
        }
    }
    if (version >= PT_INDEXED_UNIFORMITY) {
        size_t size = pt_uniformity_size(function);
        pt_put_word(output, size);
        for (size_t i = 0; i < pt_align_up(size, 8); i++)
            pt_put_char(output, (char)(i < size ? pt_uniformity_byte(function, i) : 0));
    }
    pt_write_value_block(function, version >= PT_INDEXED_VTABLES, output);
}

static uint64_t data_size(const writer *state, const pt_table_entry *entry, bool with_aliases) {
    uint64_t size = 0;
    for (size_t i = 0; i < entry->count; i++) {
        const pt_function *function = function_of(state, entry, i);
        int copies = with_aliases ? 1 + __builtin_popcount(function->hash_aliases) : 1;
        size += (uint64_t)copies * record_size(function, state->options->version);
    }
    return size;
}

static void put_entry(const writer *state, const pt_table_entry *entry, bool with_aliases,
                      pt_output *output) {
    unsigned version = state->options->version;
    pt_string name = function_of(state, entry, 0)->name;
    fetch_ahead(state, entry, true);
    pt_put_word(output, entry->name_md5);
    pt_put_word(output, name.size);
    pt_put_word(output, data_size(state, entry, with_aliases));
    pt_put_string(output, name);
    for (size_t i = 0; i < entry->count; i++)
        put_record(function_of(state, entry, i), function_of(state, entry, i)->hash, version,
                   output);

    /* A look-up takes the first match, so real records come before all aliases. */
    for (size_t i = 0; with_aliases && i < entry->count; i++) {
        const pt_function *function = function_of(state, entry, i);
        for (uint64_t top = 0; top < PT_LONG_HASH_FORMS; top++)
            if (function->hash_aliases >> top & 1)
                put_record(function,
                           (function->hash & PT_SHORT_HASH_MASK) | top << PT_SHORT_HASH_BITS,
                           version, output);
    }
}

static bool has_aliases(const writer *state, chain current) {
    for (size_t i = current.start; i < current.end; i++)
        for (size_t j = 0; j < state->table.entries.items[i].count; j++)
            if (function_of(state, &state->table.entries.items[i], j)->hash_aliases)
                return true;
    return false;
}

/* Steps through every chain, and then through those that have aliases. Start with a zeroed one. */
static bool next_chain(const writer *state, chain *current) {
    const pt_indexed_table *table = &state->table;
    do {
        if (current->end == table->entries.count) {
            if (current->with_aliases || !state->any_aliases)
                return false;
            *current = (chain){.with_aliases = true};
        }
        current->start = current->end++;
        while (current->end < table->entries.count &&
               pt_bucket_of(table, current->end) == pt_bucket_of(table, current->start))
            current->end++;
    } while (current->with_aliases && !has_aliases(state, *current));
    return true;
}

/*
 * Fills `chain_offsets` and `piece_starts`, starting at `*offset`, and moves that past the last
 * chain.
 */
static pt_error *place_chains(writer *state, uint64_t *offset) {
    size_t count = 0;
    for (chain current = {0}, previous = {0}; next_chain(state, &current); previous = current) {
        if (count++ % CHAINS_PER_PIECE == 0)
            PT_TRY_ALLOC(PT_PUSH(&state->piece_starts, previous));
        if (current.end - current.start > UINT16_MAX)
            return pt_error_new(PT_ERROR_LIMIT, "more than 65,535 names share a hash bucket");
        state->chain_offsets[pt_bucket_of(&state->table, current.start)] = *offset;
        *offset += CHAIN_HEADER_SIZE;
        for (size_t i = current.start; i < current.end; i++) {
            const pt_table_entry *entry = &state->table.entries.items[i];
            fetch_ahead(state, entry, false);
            *offset += ENTRY_HEADER_SIZE + function_of(state, entry, 0)->name.size +
                       data_size(state, entry, current.with_aliases);
        }
    }
    return NULL;
}

static pt_error *put_piece(void *context, size_t piece, unsigned worker, pt_output *output) {
    (void)worker;
    const writer *state = context;
    chain current = state->piece_starts.items[piece];
    for (size_t done = 0; done < CHAINS_PER_PIECE && next_chain(state, &current); done++) {
        uint8_t length[CHAIN_HEADER_SIZE];
        pt_store16_le(length, (uint16_t)(current.end - current.start));
        pt_put_bytes(output, length, sizeof length);
        for (size_t i = current.start; i < current.end; i++)
            put_entry(state, &state->table.entries.items[i], current.with_aliases, output);
    }
    return NULL;
}

static size_t header_word_count(unsigned version) {
    return 5U + (version >= PT_INDEXED_MEMPROF) + (version >= PT_INDEXED_BINARY_IDS) +
           (version >= PT_INDEXED_TRACES) + (version >= PT_INDEXED_VTABLES);
}

static void put_header(const writer *state, uint64_t buckets_offset, pt_output *output) {
    unsigned version = state->options->version;
    const pt_indexed_parts *parts = &state->parts;
    uint64_t ids_offset = buckets_offset + 16 + 8 * (uint64_t)state->table.bucket_count;
    uint64_t vtable_names_offset = ids_offset + parts->binary_ids.size;
    uint64_t traces_offset = vtable_names_offset + parts->vtable_names.size;

    uint64_t variant = state->profile->variant & ~PT_VARIANT_DEBUG_CORRELATION;
    const uint64_t words[] = {
        PT_INDEXED_MAGIC,
        version | (parts->traces.size ? variant : variant & ~PT_VARIANT_TEMPORAL),
        version < PT_INDEXED_BINARY_IDS && parts->binary_ids.size ? ids_offset : 0,
        0, /* names are hashed with MD5 */
        buckets_offset,
        0, /* no memory profile */
        ids_offset,
        parts->traces.size ? traces_offset : 0,
        vtable_names_offset,
    };
    pt_put_words(output, words, header_word_count(version));
}

static pt_error *put_file(writer *state, unsigned threads, pt_output *output) {

    for (size_t i = 0; i < state->profile->functions.count; i++)
        state->any_aliases |= state->profile->functions.items[i].hash_aliases != 0;
    const pt_indexed_parts *parts = &state->parts;
    uint64_t chains_end = 8 * header_word_count(state->options->version) + parts->summaries.size;
    PT_TRY_ALLOC(state->chain_offsets = calloc(state->table.bucket_count, sizeof(uint64_t)));
    PT_TRY(place_chains(state, &chains_end));

    put_header(state, pt_align_up(chains_end, 8), output);
    pt_put_bytes(output, parts->summaries.data, parts->summaries.size);
    PT_TRY(pt_parallel_render(threads, state->piece_starts.count, put_piece, state, output));
    pt_put_repeated(output, 0, (size_t)(-chains_end % 8));
    pt_put_word(output, state->table.bucket_count);
    pt_put_word(output, state->table.entries.count);
    pt_put_words(output, state->chain_offsets, state->table.bucket_count);
    pt_put_bytes(output, parts->binary_ids.data, parts->binary_ids.size);
    pt_put_bytes(output, parts->vtable_names.data, parts->vtable_names.size);
    pt_put_bytes(output, parts->traces.data, parts->traces.size);
    return NULL;
}

static pt_error *prepare(void *context, size_t job, unsigned worker) {
    (void)worker;
    writer *state = context;
    return job == 0 ? pt_indexed_table_build(state->profile, &state->table)
                    : pt_indexed_parts_build(state->profile, state->options, &state->parts);
}

pt_error *pt_write_indexed_profile(const pt_profile *profile, const pt_indexed_options *options,
                                   pt_output *output) {
    writer state = {.profile = profile, .options = options};
    unsigned threads =
        pt_thread_count(options->threads, profile->functions.count / FUNCTIONS_PER_THREAD);
    pt_error *error = pt_parallel_for(threads, 2, prepare, &state);
    if (!error)
        error = put_file(&state, threads, output);
    pt_indexed_table_free(&state.table);
    pt_indexed_parts_free(&state.parts);
    free(state.chain_offsets);
    PT_VECTOR_FREE(&state.piece_starts);
    return error;
}
