/*
 * A function's mapping is a list of files, a list of expressions, and the regions of each file in
 * turn. The same file is listed again for each use of a macro from it; we call these parts.
 */
#include "coverage/llvm/decode.h"

#include "coverage/llvm/repairs.h"

enum {
    EXPANSION_FLAG = 1 << PT_TAG_BITS,
    KIND_SHIFT = PT_TAG_BITS + 1,
    SMALLEST_REGION = 5, /* bytes */
    DEPTH_LIMIT = 1000,
    LINE_LIMIT = 1 << 26,
};

#define GAP_FLAG (UINT32_C(1) << 31)

/*
 * A function is decoded from a copy that ends with this many zeros. That is more than any one
 * region can take, so the bounds are checked per region and not per byte. The three readers below
 * depend on it: they are pt_cursor_uleb128 without its checks, which would double the time.
 */
enum { PADDING = 128 };

/* A number that does not fit in 32 bits gives one that does not either. */
static inline uint64_t read_long_number(const uint8_t **at) {
    uint64_t word = pt_load64(*at, false);
    unsigned bits = (unsigned)__builtin_ctzll((~word & 0x80808080808080) | UINT64_C(1) << 63) + 1;
    *at += bits / 8;
    word &= UINT64_MAX >> (64 - bits);
    return (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000) | (word >> 3 & 0xfe00000) |
           (word >> 4 & 0xffffffff0000000);
}

/* For numbers that nearly always take one byte. */
static inline uint64_t read_byte_number(const uint8_t **at) {
    return **at < 0x80 ? *(*at)++ : read_long_number(at);
}

/* For those that take one or two, in no pattern that the processor could guess. */
static inline uint64_t read_number(const uint8_t **at) {
    unsigned low = (*at)[0], has_more = low >> 7, high = (*at)[1] & (0U - has_more);
    if (__builtin_expect(high >= 0x80, false))
        return read_long_number(at);
    *at += 1 + has_more;
    return (low & 0x7f) | high << 7;
}

/* A number ends with its first byte below 0x80, and those can be counted eight at a time. */
static const uint8_t *skip_numbers(const uint8_t *at, const uint8_t *end, uint64_t count) {
    const uint64_t low_bits = UINT64_C(0x0101010101010101);
    for (; count >= 8 && at < end; at += 8)
        count -= (~pt_load64(at, false) >> 7 & low_bits) * low_bits >> 56;
    for (; count && at < end; at++)
        count -= *at < 0x80;
    return at;
}

typedef struct {
    pt_decoder *decoder;
    pt_function_mapping *function;
    const uint8_t *at, *end;
    uint32_t part;
    bool has_decision;
} function_reader;

typedef struct {
    pt_position start, end;
    bool is_gap;
} stored_range;

/* Lines are stored as steps from `*line`, where the previous region starts. False if it is bad. */
static inline __attribute__((always_inline)) bool read_range(const uint8_t **at, uint32_t *line,
                                                             stored_range *range) {
    uint64_t start_line = *line + read_byte_number(at);
    uint64_t start_column = read_byte_number(at);
    uint64_t end_line = start_line + read_number(at);
    uint64_t end_column = read_long_number(at);
    range->is_gap = end_column & GAP_FLAG;
    end_column &= ~(uint64_t)GAP_FLAG;
    if ((start_column | end_column) == 0) { /* whole lines */
        start_column = 1;
        end_column = UINT32_MAX;
    }
    *line = (uint32_t)start_line;
    range->start = (pt_position){(uint32_t)start_column, (uint32_t)start_line};
    range->end = (pt_position){(uint32_t)end_column, (uint32_t)end_line};
    return (end_line <= LINE_LIMIT) & ((start_column | end_column) <= UINT32_MAX) &
           (pt_position_key(range->start) <= pt_position_key(range->end));
}

static pt_error *bad_region(void) {
    return pt_mapping_error("a region is invalid, or past the limit of 67 million lines");
}

/* Parts must form a tree. An expansion that would break it stays, as plain code. */
static pt_error *link_expansion(function_reader *reader, pt_region_mapping *region,
                                uint64_t target) {
    pt_part_mapping *parts = reader->function->parts;
    if (target >= reader->function->part_count)
        return pt_mapping_error("a macro expands to a file that is not listed");
    if (target <= reader->part || parts[target].depth) {
        region->kind = PT_REGION_CODE;
        return NULL;
    }
    region->expanded_part = (uint32_t)target;
    parts[target].depth = parts[reader->part].depth + 1;
    parts[target].site = reader->part == PT_MAIN_PART
                             ? (uint32_t)(region - reader->decoder->regions.items)
                             : parts[reader->part].site;
    return parts[target].depth <= DEPTH_LIMIT
               ? NULL
               : pt_error_new(PT_ERROR_LIMIT, "macros nest deeper than the limit of %d",
                              DEPTH_LIMIT);
}

static pt_error *note_for_mcdc(function_reader *reader, pt_mcdc_item item,
                               const stored_range *range) {
    item.start = range->start;
    item.end = range->end;
    item.part = reader->part;
    PT_TRY_ALLOC(PT_PUSH(&reader->decoder->mcdc_items, item));
    return NULL;
}

/* Reads a branch, a condition or a decision. `*counter` is that of its true outcome. */
static pt_error *read_choice(function_reader *reader, pt_region_kind kind, uint32_t *line,
                             pt_counter *counter) {
    pt_decoder *decoder = reader->decoder;
    const uint8_t *at = reader->at;
    uint64_t if_true = kind == PT_REGION_DECISION ? PT_TAG_ZERO : read_number(&at);
    uint64_t if_false = kind == PT_REGION_DECISION ? PT_TAG_ZERO : read_number(&at);
    uint32_t values[3] = {0};
    size_t value_count = kind == PT_REGION_CONDITION ? 3 : kind == PT_REGION_DECISION ? 2 : 0;
    for (size_t i = 0; i < value_count; i++)
        values[i] = (uint32_t)read_long_number(&at);
    stored_range range;
    if (!read_range(&at, line, &range))
        return bad_region();
    reader->at = at;

    bool true_folded = (if_true & PT_TAG_MASK) == PT_TAG_ZERO;
    bool false_folded = (if_false & PT_TAG_MASK) == PT_TAG_ZERO;
    *counter = if_true;
    if (kind == PT_REGION_DECISION)
        reader->has_decision = true;
    else
        decoder->branches.items[decoder->branches.count++] =
            (pt_branch_mapping){range.start, range.end, if_true, if_false, reader->part, kind};
    if (kind == PT_REGION_BRANCH)
        return NULL;
    return note_for_mcdc(reader,
                         (pt_mcdc_item){.kind = kind,
                                        .values = {values[0], values[1], values[2]},
                                        .is_folded = {false_folded, true_folded}},
                         &range);
}

static pt_error *add_expansion(function_reader *reader, pt_region_mapping *region,
                               uint64_t target) {
    PT_TRY(link_expansion(reader, region, target));
    if (!reader->has_decision || !region->expanded_part)
        return NULL;
    return note_for_mcdc(
        reader, (pt_mcdc_item){.kind = PT_REGION_EXPANSION, .values = {region->expanded_part}},
        &(stored_range){.start = region->start, .end = region->end});
}

/*
 * A region starts with its counter. Kinds other than plain code have the counter zero, and put
 * their kind, or the part that they expand to, where its id would be.
 */
static pt_region_kind kind_of(uint64_t header) {
    if (header & PT_TAG_MASK)
        return PT_REGION_CODE;
    if (header & EXPANSION_FLAG)
        return PT_REGION_EXPANSION;
    return (pt_region_kind)PT_MIN(header >> KIND_SHIFT, (uint64_t)PT_REGION_CONDITION + 1);
}

static pt_error *read_regions(function_reader *reader, uint64_t region_count) {
    pt_decoder *decoder = reader->decoder;
    const uint8_t *at = reader->at, *end = reader->end;
    pt_region_mapping *next = decoder->regions.items + decoder->regions.count;
    uint32_t line = 0;
    for (uint64_t i = 0; i < region_count; i++) {
        uint64_t header = read_number(&at);
        pt_counter counter = header;
        pt_region_kind kind = kind_of(header);
        if (kind <= PT_REGION_SKIPPED) {
            stored_range range;
            if (!read_range(&at, &line, &range))
                return bad_region();

            kind = range.is_gap ? PT_REGION_GAP : kind;
            *next++ = (pt_region_mapping){range.start, range.end, counter, .kind = kind};
            if (kind == PT_REGION_EXPANSION)
                PT_TRY(add_expansion(reader, next - 1, header >> KIND_SHIFT));
        } else if (kind >= PT_REGION_BRANCH && kind <= PT_REGION_CONDITION) {
            reader->at = at;
            PT_TRY(read_choice(reader, kind, &line, &counter));
            at = reader->at;
        } else {
            return bad_region();
        }
        if (at > end)
            return pt_mapping_error("a function has fewer regions than it says");
        if (i == 0)
            decoder->parts.items[reader->part].first_counter = counter;
    }
    reader->at = at;
    decoder->regions.count = (size_t)(next - decoder->regions.items);
    return NULL;
}

static pt_error *read_part(function_reader *reader) {
    pt_decoder *decoder = reader->decoder;
    uint64_t count = read_number(&reader->at);
    if (reader->at > reader->end || count > (size_t)(reader->end - reader->at) / SMALLEST_REGION)
        return pt_mapping_error("a function has fewer regions than it says");
    PT_TRY_ALLOC(PT_RESERVE(&decoder->regions, decoder->regions.count + (size_t)count + 1) &&
                 PT_RESERVE(&decoder->branches, decoder->branches.count + (size_t)count));

    return read_regions(reader, count);
}

static pt_error *read_files(function_reader *reader, const pt_file_table *table) {
    pt_function_mapping *function = reader->function;
    size_t count = function->part_count = (uint32_t)read_byte_number(&reader->at);
    if (count == 0 || count > (size_t)(reader->end - reader->at))
        return pt_mapping_error("a function has fewer files than it says");
    PT_TRY_ALLOC(PT_RESERVE(&reader->decoder->parts, count + 1));
    function->parts = reader->decoder->parts.items;
    for (size_t i = 0; i < count; i++) {
        uint64_t index = read_byte_number(&reader->at);
        if (index >= table->count || reader->at > reader->end)
            return pt_mapping_error("a function refers to a file that is not listed");
        function->parts[i] = (pt_part_mapping){.file = table->files[index], .site = PT_NO_SITE};
    }
    function->parts[count] = (pt_part_mapping){0};
    return NULL;
}

static pt_error *read_expressions(function_reader *reader, bool are_wanted) {
    const uint8_t *at = reader->at, *end = reader->end;
    uint64_t count = read_number(&at);
    if (at > end || count > (size_t)(end - at) / 2)
        return pt_mapping_error("a function has fewer expressions than it says");
    if (!are_wanted) {
        reader->at = skip_numbers(at, end, 2 * count);
        return NULL;
    }
    PT_TRY_ALLOC(PT_RESERVE(&reader->decoder->expressions, (size_t)count));
    pt_expression *expressions = reader->decoder->expressions.items;
    for (size_t i = 0; i < count; i++) {
        uint64_t left = read_number(&at);
        uint64_t right = read_number(&at);
        if ((left | right) > UINT32_MAX || at > end)
            return pt_mapping_error("an expression is invalid");
        expressions[i] = (pt_expression){{(uint32_t)left, (uint32_t)right}};
    }
    reader->function->expressions = expressions;
    reader->function->expression_count = (size_t)count;
    reader->at = at;
    return NULL;
}

static pt_error *read_parts(function_reader *reader) {
    pt_decoder *decoder = reader->decoder;
    pt_function_mapping *function = reader->function;
    for (reader->part = 0; reader->part < function->part_count; reader->part++) {
        PT_TRY(read_part(reader));
        function->parts[reader->part + 1].first_region = (uint32_t)decoder->regions.count;
        function->parts[reader->part + 1].first_branch = (uint32_t)decoder->branches.count;
    }
    function->regions = decoder->regions.items;
    function->region_count = (uint32_t)decoder->regions.count;
    function->branches = decoder->branches.items;
    function->branch_count = (uint32_t)decoder->branches.count;
    return function->parts[1].first_region ? NULL : pt_mapping_error("a function has no regions");
}

pt_error *pt_decode_function(pt_decoder *decoder, pt_bytes encoded, const pt_file_table *table,
                             bool with_expressions, pt_function_mapping *function) {
    PT_TRY_ALLOC(PT_RESERVE(&decoder->padded, encoded.size + PADDING));
    uint8_t *end = pt_mempcpy(decoder->padded.items, encoded.data, encoded.size);
    memset(end, 0, PADDING);
    decoder->regions.count = decoder->branches.count = decoder->mcdc_items.count = 0;
    *function = (pt_function_mapping){0};
    function_reader reader = {
        .decoder = decoder, .function = function, .at = decoder->padded.items, .end = end};
    PT_TRY(read_files(&reader, table));
    PT_TRY(read_expressions(&reader, with_expressions));
    PT_TRY(read_parts(&reader));
    PT_TRY(pt_place_stray_parts(function));
    if (!reader.has_decision)
        return NULL;
    pt_arena_reset(&decoder->decisions);
    return pt_build_decisions(&decoder->mcdc_items, &decoder->decisions, function);
}

#define MOVE_TO(arena, items, count)                                                               \
    ((items) = pt_arena_copy(arena, items, (count) * sizeof *(items)))

pt_error *pt_keep_function_mapping(pt_function_mapping *function, pt_arena *arena) {
    PT_TRY_ALLOC(MOVE_TO(arena, function->parts, function->part_count + (size_t)1) &&
                 MOVE_TO(arena, function->regions, function->region_count) &&
                 MOVE_TO(arena, function->branches, function->branch_count) &&
                 MOVE_TO(arena, function->expressions, function->expression_count) &&
                 MOVE_TO(arena, function->decisions, function->decision_count));
    for (uint32_t i = 0; i < function->decision_count; i++) {
        pt_decision_mapping *decision = &function->decisions[i];
        PT_TRY_ALLOC(MOVE_TO(arena, decision->graph.nodes, decision->graph.node_count) &&
                     MOVE_TO(arena, decision->conditions, decision->graph.node_count));
    }
    return NULL;
}

void pt_decoder_free(pt_decoder *decoder) {
    PT_VECTOR_FREE(&decoder->padded);
    PT_VECTOR_FREE(&decoder->parts);
    PT_VECTOR_FREE(&decoder->regions);
    PT_VECTOR_FREE(&decoder->branches);
    PT_VECTOR_FREE(&decoder->expressions);
    PT_VECTOR_FREE(&decoder->mcdc_items);
    pt_arena_free(&decoder->decisions);
}
