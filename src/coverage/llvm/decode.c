/*
 * A function's mapping is a list of files, a list of expressions, and the regions of each file in
 * turn. The same file is listed again for each use of a macro from it; we call these parts.
 */
#include "coverage/llvm/decode.h"

#include "base/hash.h"

enum {
    EXPANSION_FLAG = 1 << PT_TAG_BITS,
    KIND_SHIFT = PT_TAG_BITS + 1,
    SMALLEST_REGION = 5, /* bytes */
    DEPTH_LIMIT = 1000,
    LINE_LIMIT = 1 << 26,
};

#define GAP_FLAG (UINT32_C(1) << 31)

typedef struct {
    pt_decoder *decoder;
    pt_coverage_function *function;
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
    uint64_t start_line = *line + pt_read_byte_number(at);
    uint64_t start_column = pt_read_byte_number(at);
    uint64_t end_line = start_line + pt_read_number(at);
    uint64_t end_column = pt_read_long_number(at);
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
static pt_error *link_expansion(function_reader *reader, pt_region *region, uint64_t target) {
    pt_part *parts = reader->function->parts;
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

/* Reads a branch, a condition or a decision. `*count` is that of its true outcome. */
static pt_error *read_choice(function_reader *reader, pt_region_kind kind, uint32_t *line,
                             uint64_t *count) {
    pt_decoder *decoder = reader->decoder;
    const uint8_t *at = reader->at;
    uint64_t if_true = kind == PT_REGION_DECISION ? PT_TAG_ZERO : pt_read_number(&at);
    uint64_t if_false = kind == PT_REGION_DECISION ? PT_TAG_ZERO : pt_read_number(&at);
    uint32_t values[3] = {0};
    size_t value_count = kind == PT_REGION_CONDITION ? 3 : kind == PT_REGION_DECISION ? 2 : 0;
    for (size_t i = 0; i < value_count; i++)
        values[i] = (uint32_t)pt_read_long_number(&at);
    stored_range range;
    if (!read_range(&at, line, &range))
        return bad_region();
    reader->at = at;

    bool true_folded = (if_true & PT_TAG_MASK) == PT_TAG_ZERO;
    bool false_folded = (if_false & PT_TAG_MASK) == PT_TAG_ZERO;
    *count = pt_evaluate(&decoder->evaluator, if_true);
    if (kind == PT_REGION_DECISION)
        reader->has_decision = true;
    else
        decoder->branches.items[decoder->branches.count++] = (pt_branch){
            .start = range.start,
            .end = range.end,
            .true_count = *count,
            .false_count = pt_evaluate(&decoder->evaluator, if_false),
            .part = reader->part,
            .kind = (uint8_t)kind,
            .true_folded = true_folded,
            .false_folded = false_folded,
        };
    if (kind == PT_REGION_BRANCH)
        return NULL;
    return note_for_mcdc(reader,
                         (pt_mcdc_item){.kind = kind,
                                        .values = {values[0], values[1], values[2]},
                                        .folded = true_folded || false_folded},
                         &range);
}

static pt_error *add_expansion(function_reader *reader, pt_region *region, uint64_t target) {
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
    pt_region *next = decoder->regions.items + decoder->regions.count;
    uint32_t line = 0;
    for (uint64_t i = 0; i < region_count; i++) {
        uint64_t header = pt_read_number(&at), count = 0;
        pt_region_kind kind = kind_of(header);
        if (kind <= PT_REGION_SKIPPED) {
            stored_range range;
            if (!read_range(&at, &line, &range))
                return bad_region();
            count = pt_evaluate(&decoder->evaluator, header);
            kind = range.is_gap ? PT_REGION_GAP : kind;
            *next++ = (pt_region){range.start, range.end, count, .kind = (uint8_t)kind};
            if (kind == PT_REGION_EXPANSION)
                PT_TRY(add_expansion(reader, next - 1, header >> KIND_SHIFT));
        } else if (kind >= PT_REGION_BRANCH && kind <= PT_REGION_CONDITION) {
            reader->at = at;
            PT_TRY(read_choice(reader, kind, &line, &count));
            at = reader->at;
        } else {
            return bad_region();
        }
        if (at > end)
            return pt_mapping_error("a function has fewer regions than it says");
        if (i == 0)
            decoder->first_counts.items[reader->part] = count;
    }
    reader->at = at;
    decoder->regions.count = (size_t)(next - decoder->regions.items);
    return NULL;
}

static pt_error *read_part(function_reader *reader) {
    pt_decoder *decoder = reader->decoder;
    uint64_t count = pt_read_number(&reader->at);
    if (reader->at > reader->end || count > (size_t)(reader->end - reader->at) / SMALLEST_REGION)
        return pt_mapping_error("a function has fewer regions than it says");
    PT_TRY_ALLOC(PT_RESERVE(&decoder->regions, decoder->regions.count + (size_t)count + 1) &&
                 PT_RESERVE(&decoder->branches, decoder->branches.count + (size_t)count));
    decoder->first_counts.items[reader->part] = 0;
    return read_regions(reader, count);
}

/* An expansion has the count of the first region in it, which may be an expansion again. */
static void count_expansions(const pt_decoder *decoder, const pt_coverage_function *function) {
    uint64_t *first_counts = decoder->first_counts.items;
    for (uint32_t part = function->part_count; part--;) {
        uint32_t first = function->parts[part].first_region;
        for (uint32_t i = first; i < function->parts[part + 1].first_region; i++) {
            pt_region *region = &decoder->regions.items[i];
            if (region->kind != PT_REGION_EXPANSION)
                continue;
            region->count = first_counts[region->expanded_part];
            if (i == first && first_counts[part] == 0)
                first_counts[part] = region->count;
        }
    }
}

static pt_error *read_parts(function_reader *reader, const pt_file_table *table, pt_arena *arena) {
    pt_decoder *decoder = reader->decoder;
    pt_coverage_function *function = reader->function;
    size_t count = function->part_count = (uint32_t)pt_read_byte_number(&reader->at);
    if (count == 0 || count > (size_t)(reader->end - reader->at))
        return pt_mapping_error("a function has fewer files than it says");
    PT_TRY_ALLOC(function->parts = pt_arena_alloc(arena, (count + 1) * sizeof(pt_part)));
    PT_TRY_ALLOC(PT_RESERVE(&decoder->first_counts, count));
    for (size_t i = 0; i < count; i++) {
        uint64_t index = pt_read_byte_number(&reader->at);
        if (index >= table->count || reader->at > reader->end)
            return pt_mapping_error("a function refers to a file that is not listed");
        function->parts[i] = (pt_part){.file = table->files[index], .site = PT_NO_SITE};
    }
    function->parts[count] = (pt_part){0};
    PT_TRY(pt_evaluator_start(&decoder->evaluator, &reader->at, reader->end));

    for (reader->part = 0; reader->part < count; reader->part++) {
        PT_TRY(read_part(reader));
        function->parts[reader->part + 1].first_region = (uint32_t)decoder->regions.count;
        function->parts[reader->part + 1].first_branch = (uint32_t)decoder->branches.count;
    }
    if (decoder->evaluator.problem)
        return pt_mapping_error(decoder->evaluator.problem);
    return function->parts[1].first_region ? NULL : pt_mapping_error("a function has no regions");
}

static void describe_main_part(pt_coverage_function *function, const pt_region *regions) {
    function->count = regions[0].count;
    function->start = regions[0].start;
    const pt_region *body = regions;
    for (const pt_region *region = regions; region < regions + function->parts[1].first_region;
         region++) {
        function->end_line = PT_MAX(function->end_line, region->end.line);
        if (pt_position_key(region->end) > pt_position_key(body->end) &&
            region->kind == PT_REGION_CODE)
            body = region;
    }
    function->body_key = pt_hash_pair(pt_position_key(body->start), pt_position_key(body->end));
}

pt_error *pt_decode_function(pt_decoder *decoder, pt_bytes mapping, const pt_file_table *table,
                             const pt_function_counts *counts, pt_function_arenas arenas,
                             pt_coverage_function *function) {
    PT_TRY_ALLOC(PT_RESERVE(&decoder->padded, mapping.size + PT_MAPPING_PADDING));
    uint8_t *end = mempcpy(decoder->padded.items, mapping.data, mapping.size);
    memset(end, 0, PT_MAPPING_PADDING);
    pt_arena *arena = arenas.rest;
    decoder->evaluator.counts = *counts;
    decoder->regions.count = decoder->branches.count = decoder->mcdc_items.count = 0;
    function_reader reader = {
        .decoder = decoder, .function = function, .at = decoder->padded.items, .end = end};
    PT_TRY(read_parts(&reader, table, arenas.parts));
    function->never_ran = decoder->evaluator.is_all_zero;
    if (!function->never_ran && function->part_count > 1)
        count_expansions(decoder, function);

    const pt_region *regions = decoder->regions.items;
    describe_main_part(function, regions);
    function->region_count = (uint32_t)decoder->regions.count;
    function->branch_count = (uint32_t)decoder->branches.count;
    PT_TRY_ALLOC(function->regions =
                     pt_arena_copy(arena, regions, function->region_count * sizeof(pt_region)));
    PT_TRY_ALLOC(function->branches = pt_arena_copy(arena, decoder->branches.items,
                                                    function->branch_count * sizeof(pt_branch)));
    return reader.has_decision
               ? pt_build_decisions(&decoder->mcdc_items, counts->bitmap, arena, function)
               : NULL;
}

void pt_decoder_free(pt_decoder *decoder) {
    PT_VECTOR_FREE(&decoder->evaluator.expressions);
    PT_VECTOR_FREE(&decoder->evaluator.states);
    PT_VECTOR_FREE(&decoder->evaluator.stack);
    PT_VECTOR_FREE(&decoder->padded);
    PT_VECTOR_FREE(&decoder->regions);
    PT_VECTOR_FREE(&decoder->branches);
    PT_VECTOR_FREE(&decoder->first_counts);
    PT_VECTOR_FREE(&decoder->mcdc_items);
}
