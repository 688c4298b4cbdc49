/*
 * A function's mapping is a list of files, a list of expressions, and the regions of each file in
 * turn. The same file is listed again for each use of a macro from it; we call these parts.
 */
#include "coverage/decode.h"

#include "base/hash.h"

enum {
    EXPANSION_FLAG = 1 << PT_TAG_BITS,
    KIND_SHIFT = PT_TAG_BITS + 1,
    SMALLEST_REGION = 5, /* bytes */
    DEPTH_LIMIT = 1000,
    LINE_LIMIT = 1 << 26,
};

#define GAP_FLAG (UINT32_C(1) << 31)

/* A region of any kind, as it is stored. */
typedef struct {
    pt_region_kind kind;
    uint64_t counter, false_counter;
    uint32_t values[3]; /* as in pt_mcdc_item */
    pt_position start, end;
} stored_region;

typedef struct {
    pt_decoder *decoder;
    pt_mapped_function *function;
    pt_cursor cursor;
    uint32_t part;
    bool has_decision;
} function_reader;

static uint32_t read_small(pt_cursor *cursor) {
    uint64_t value = pt_mapping_number(cursor);
    return (uint32_t)PT_MIN(value, UINT32_MAX);
}

/* Regions other than plain code put their kind where the id of a zero counter would be. */
static void read_special_kind(pt_cursor *cursor, uint64_t header, stored_region *region) {
    region->counter = region->false_counter = PT_TAG_ZERO;
    uint64_t value = header >> KIND_SHIFT;
    if (header & EXPANSION_FLAG) {
        region->kind = PT_REGION_EXPANSION;
        region->values[0] = (uint32_t)PT_MIN(value, UINT32_MAX);
        return;
    }
    if (value == PT_REGION_BRANCH || value == PT_REGION_CONDITION) {
        region->counter = pt_mapping_number(cursor);
        region->false_counter = pt_mapping_number(cursor);
    } else if (value != PT_REGION_CODE && value != PT_REGION_SKIPPED &&
               value != PT_REGION_DECISION) {
        pt_cursor_fail(cursor);
        return;
    }
    region->kind = (pt_region_kind)value;
    size_t value_count = value == PT_REGION_CONDITION ? 3 : value == PT_REGION_DECISION ? 2 : 0;
    for (size_t i = 0; i < value_count; i++)
        region->values[i] = read_small(cursor);
}

/* `region` holds the previous one, since lines are stored as differences. False if it is bad. */
static bool read_region(pt_cursor *cursor, stored_region *region) {
    region->kind = PT_REGION_CODE;
    region->counter = pt_mapping_number(cursor);
    if ((region->counter & PT_TAG_MASK) == PT_TAG_ZERO)
        read_special_kind(cursor, region->counter, region);

    uint64_t line_step = pt_mapping_number(cursor);
    uint64_t start_column = pt_mapping_number(cursor);
    uint64_t line_count = pt_mapping_number(cursor);
    uint64_t end_column = pt_mapping_number(cursor);
    if (end_column & GAP_FLAG) {
        region->kind = PT_REGION_GAP;
        end_column ^= GAP_FLAG;
    }
    if (start_column == 0 && end_column == 0) { /* whole lines */
        start_column = 1;
        end_column = UINT32_MAX;
    }
    region->start = (pt_position){(uint32_t)start_column, region->start.line + (uint32_t)line_step};
    region->end = (pt_position){(uint32_t)end_column, region->start.line + (uint32_t)line_count};
    return (line_step | start_column | line_count | end_column) <= UINT32_MAX &&
           pt_position_key(region->start) <= pt_position_key(region->end);
}

/* Parts must form a tree. An expansion that would break it stays, as plain code. */
static pt_error *link_expansion(function_reader *reader, pt_region *region, uint32_t target) {
    pt_part *parts = reader->function->parts;
    if (target >= reader->function->part_count)
        return pt_mapping_error("a macro expands to a file that is not listed");
    if (target <= reader->part || parts[target].depth) {
        region->kind = PT_REGION_CODE;
        return NULL;
    }
    region->expanded_part = target;
    parts[target].depth = parts[reader->part].depth + 1;
    parts[target].site = reader->part == PT_MAIN_PART
                             ? (uint32_t)(region - reader->decoder->regions.items)
                             : parts[reader->part].site;
    return parts[target].depth <= DEPTH_LIMIT
               ? NULL
               : pt_error_new(PT_ERROR_LIMIT, "macros nest deeper than the limit of %d",
                              DEPTH_LIMIT);
}

static pt_error *note_for_mcdc(function_reader *reader, const stored_region *stored) {
    pt_mcdc_item item = {.start = stored->start,
                         .end = stored->end,
                         .part = reader->part,
                         .kind = stored->kind,
                         .folded = (stored->counter & PT_TAG_MASK) == PT_TAG_ZERO ||
                                   (stored->false_counter & PT_TAG_MASK) == PT_TAG_ZERO};
    memcpy(item.values, stored->values, sizeof item.values);
    PT_TRY_ALLOC(PT_PUSH(&reader->decoder->mcdc_items, item));
    return NULL;
}

static pt_error *add_branch(function_reader *reader, const stored_region *stored, uint64_t count) {
    pt_decoder *decoder = reader->decoder;
    decoder->branches.items[decoder->branches.count++] = (pt_branch){
        .start = stored->start,
        .end = stored->end,
        .true_count = count,
        .false_count = pt_evaluate(&decoder->evaluator, stored->false_counter),
        .part = reader->part,
        .kind = (uint8_t)stored->kind,
        .true_folded = (stored->counter & PT_TAG_MASK) == PT_TAG_ZERO,
        .false_folded = (stored->false_counter & PT_TAG_MASK) == PT_TAG_ZERO,
    };
    return stored->kind == PT_REGION_CONDITION ? note_for_mcdc(reader, stored) : NULL;
}

static pt_error *add_region(function_reader *reader, const stored_region *stored, uint64_t count) {
    if (stored->kind == PT_REGION_BRANCH || stored->kind == PT_REGION_CONDITION)
        return add_branch(reader, stored, count);
    if (stored->kind == PT_REGION_DECISION) {
        reader->has_decision = true;
        return note_for_mcdc(reader, stored);
    }
    pt_region *region = &reader->decoder->regions.items[reader->decoder->regions.count++];
    *region = (pt_region){
        .start = stored->start, .end = stored->end, .count = count, .kind = (uint8_t)stored->kind};
    if (stored->kind != PT_REGION_EXPANSION)
        return NULL;
    PT_TRY(link_expansion(reader, region, stored->values[0]));
    return reader->has_decision && region->expanded_part ? note_for_mcdc(reader, stored) : NULL;
}

static pt_error *read_part(function_reader *reader) {
    pt_decoder *decoder = reader->decoder;
    pt_cursor cursor = reader->cursor; /* a local one stays in registers */
    uint64_t count = pt_mapping_number(&cursor);
    if (count > pt_cursor_left(&cursor) / SMALLEST_REGION)
        return pt_mapping_error("a function has fewer regions than it says");
    PT_TRY_ALLOC(PT_RESERVE(&decoder->regions, decoder->regions.count + (size_t)count) &&
                 PT_RESERVE(&decoder->branches, decoder->branches.count + (size_t)count));

    decoder->first_counts.items[reader->part] = 0;
    stored_region stored = {0};
    for (uint64_t i = 0; i < count; i++) {
        if (!read_region(&cursor, &stored) || cursor.overrun)
            return pt_mapping_error("a region is invalid");
        if (stored.end.line > LINE_LIMIT)
            return pt_error_new(PT_ERROR_LIMIT, "a line number is past the limit of %d",
                                LINE_LIMIT);
        uint64_t value = pt_evaluate(&decoder->evaluator, stored.counter);
        if (i == 0)
            decoder->first_counts.items[reader->part] = value;
        PT_TRY(add_region(reader, &stored, value));
    }
    reader->cursor = cursor;
    return NULL;
}

/* An expansion has the count of the first region in it, which may be an expansion again. */
static void count_expansions(const pt_decoder *decoder, const pt_mapped_function *function) {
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
    pt_mapped_function *function = reader->function;
    size_t count = function->part_count = read_small(&reader->cursor);
    PT_TRY_ALLOC(function->parts = pt_arena_alloc(arena, (count + 1) * sizeof(pt_part)));
    PT_TRY_ALLOC(PT_RESERVE(&decoder->first_counts, count));
    for (size_t i = 0; i < count; i++)
        function->parts[i] =
            (pt_part){.file = table->files[pt_mapping_number(&reader->cursor)], .site = PT_NO_SITE};
    function->parts[count] = (pt_part){0};
    PT_TRY(pt_evaluator_start(&decoder->evaluator, &reader->cursor));

    for (reader->part = 0; reader->part < count; reader->part++) {
        PT_TRY(read_part(reader));
        function->parts[reader->part + 1].first_region = (uint32_t)decoder->regions.count;
        function->parts[reader->part + 1].first_branch = (uint32_t)decoder->branches.count;
    }
    if (decoder->evaluator.problem)
        return pt_mapping_error(decoder->evaluator.problem);
    return function->parts[1].first_region ? NULL : pt_mapping_error("a function has no regions");
}

static void describe_main_part(pt_mapped_function *function, const pt_region *regions) {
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
                             const pt_function_counts *counts, pt_arena *arena,
                             pt_mapped_function *function) {
    decoder->evaluator.counts = *counts;
    decoder->regions.count = decoder->branches.count = decoder->mcdc_items.count = 0;
    function_reader reader = {
        .decoder = decoder, .function = function, .cursor = pt_cursor_on(mapping, false)};
    PT_TRY(read_parts(&reader, table, arena));
    if (counts->counters && function->part_count > 1)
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
    PT_VECTOR_FREE(&decoder->evaluator.stack);
    PT_VECTOR_FREE(&decoder->regions);
    PT_VECTOR_FREE(&decoder->branches);
    PT_VECTOR_FREE(&decoder->first_counts);
    PT_VECTOR_FREE(&decoder->mcdc_items);
}
