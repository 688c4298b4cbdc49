/* A value that is out of range counts as an overrun, so one check at the end of each part serves.
 */
#include "coverage/import/packing.h"

#include "base/cursor.h"
#include "coverage/builder.h"
#include "coverage/import/tables.h"
#include "coverage/mcdc.h"

enum { DEPTH_LIMIT = 1000, VECTOR_LIMIT = 100000 };

static inline uint64_t read_number(pt_cursor *cursor) {
    if (cursor->position < cursor->size && cursor->data[cursor->position] < 0x80)
        return cursor->data[cursor->position++];
    return pt_cursor_uleb128(cursor);
}

static inline uint32_t read_up_to(pt_cursor *cursor, uint64_t limit) {
    uint64_t number = read_number(cursor);
    if (number <= PT_MIN(limit, UINT32_MAX))
        return (uint32_t)number;
    pt_cursor_fail(cursor);
    return 0;
}

static void require(pt_cursor *cursor, bool holds) {
    if (!holds)
        pt_cursor_fail(cursor);
}

/* Each item takes at least `size` bytes, which bounds what is allocated for them. */
static uint32_t read_count(pt_cursor *cursor, size_t size) {
    return read_up_to(cursor, pt_cursor_left(cursor) / size);
}

static pt_position read_position(pt_cursor *cursor) {
    uint32_t line = read_up_to(cursor, PT_LINE_LIMIT);
    return (pt_position){.line = line, .column = read_up_to(cursor, UINT32_MAX)};
}

static uint32_t read_line(pt_cursor *cursor) {
    uint32_t line = read_up_to(cursor, PT_LINE_LIMIT + PT_LARGEST_MOVE_CODE);
    require(cursor, line);
    return line;
}

static pt_error *read_text(pt_cursor *cursor, pt_arena *arena, pt_string *text) {
    *text = pt_string_of_bytes(pt_cursor_bytes(cursor, read_number(cursor)));
    PT_TRY_ALLOC(text->data = pt_arena_string(arena, *text));
    return NULL;
}

static pt_error *check(const pt_cursor *cursor) {
    return cursor->overrun ? pt_error_new(PT_ERROR_MALFORMED, "its data contradicts itself") : NULL;
}

static inline void read_range(pt_cursor *cursor, uint32_t *line, pt_position *start,
                              pt_position *end) {
    uint32_t step = read_up_to(cursor, UINT32_MAX);
    *line += step & 1 ? ~(step >> 1) : step >> 1;
    *start = (pt_position){.line = *line, .column = read_up_to(cursor, UINT32_MAX)};
    end->line = *line + read_up_to(cursor, PT_LINE_LIMIT);
    end->column = read_up_to(cursor, UINT32_MAX);
    require(cursor, *line <= end->line && end->line <= PT_LINE_LIMIT &&
                        pt_position_key(*start) <= pt_position_key(*end));
}

/* Each part is expanded once at most. Until it is read, a part notes that in its `depth`. */
static void read_regions(pt_cursor *cursor, pt_coverage_function *function, uint32_t part,
                         uint32_t *line) {
    for (uint32_t i = function->parts[part].first_region;
         i < function->parts[part + 1].first_region; i++) {
        pt_region *region = &function->regions[i];
        uint32_t flags = read_up_to(cursor, PT_PACKED_REPEATED | PT_REGION_GAP);
        *region =
            (pt_region){.kind = flags & PT_PACKED_KIND, .repeated = flags & PT_PACKED_REPEATED};
        require(cursor, region->kind <= PT_REGION_GAP);
        read_range(cursor, line, &region->start, &region->end);
        region->count = read_number(cursor);
        if (region->kind != PT_REGION_EXPANSION)
            continue;
        region->expanded_part = part + read_up_to(cursor, function->part_count - 1 - part);
        require(cursor,
                region->expanded_part != part && !function->parts[region->expanded_part].depth);
        function->parts[region->expanded_part].depth = 1;
    }
}

static void read_branches(pt_cursor *cursor, pt_coverage_function *function, uint32_t part,
                          uint32_t *line) {
    for (uint32_t i = function->parts[part].first_branch;
         i < function->parts[part + 1].first_branch; i++) {
        pt_branch *branch = &function->branches[i];
        uint32_t flags = read_up_to(cursor, UINT8_MAX);
        *branch = (pt_branch){.part = part,
                              .kind = flags & PT_PACKED_KIND,
                              .true_folded = flags & PT_PACKED_TRUE_FOLDED,
                              .false_folded = flags & PT_PACKED_FALSE_FOLDED,
                              .repeated = flags & PT_PACKED_REPEATED};
        read_range(cursor, line, &branch->start, &branch->end);
        branch->true_count = read_number(cursor);
        branch->false_count = read_number(cursor);
    }
}

static void read_part(const pt_unpacker *self, pt_cursor *cursor, pt_coverage_function *function,
                      uint32_t index) {
    pt_part *part = &function->parts[index];
    bool is_expanded = part->depth;
    part->file = self->files[read_up_to(cursor, self->file_count - 1)];
    part[1].first_region =
        part->first_region + read_up_to(cursor, function->region_count - part->first_region);
    part[1].first_branch =
        part->first_branch + read_up_to(cursor, function->branch_count - part->first_branch);
    part->site = read_up_to(cursor, function->parts[1].first_region) - 1;
    part->depth = (uint16_t)read_up_to(cursor, DEPTH_LIMIT);
    part->is_excluded = read_up_to(cursor, 1);
    require(cursor, is_expanded == (part->depth != 0));
    uint32_t line = 0;
    read_regions(cursor, function, index, &line);
    read_branches(cursor, function, index, &line);
}

/* Each condition is also a branch, so `conditions_left` starts as the number of those. */
static void read_links(pt_cursor *cursor, const pt_decision *decision, pt_condition *condition) {
    condition->end = read_position(cursor);
    for (size_t side = 0; side < 2; side++) {
        condition->next[side] = read_up_to(cursor, decision->condition_count) - 1;
        condition->is_never[side] = read_up_to(cursor, 1);
    }
}

static pt_error *read_decision(pt_cursor *cursor, const pt_coverage_function *function,
                               pt_arena *arena, uint32_t *conditions_left, pt_decision *decision) {
    decision->start = read_position(cursor);
    decision->end = read_position(cursor);
    decision->part = read_up_to(cursor, function->part_count - 1);
    decision->repeated = read_up_to(cursor, 1);
    *conditions_left -= decision->condition_count = read_up_to(cursor, *conditions_left);
    decision->vector_count = read_up_to(cursor, VECTOR_LIMIT);
    decision->false_vector_count = read_up_to(cursor, decision->vector_count);
    PT_TRY_ALLOC(decision->conditions =
                     PT_ARENA_NEW(arena, pt_condition, decision->condition_count));
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        pt_condition *condition = &decision->conditions[i];
        condition->start = read_position(cursor);
        condition->part = read_up_to(cursor, function->part_count - 1);
        uint32_t flags =
            read_up_to(cursor, PT_PACKED_CONSTANT | PT_PACKED_NO_PAIR | PT_PACKED_LINKS);
        condition->folded = flags & PT_PACKED_CONSTANT;
        condition->has_no_pair = flags & PT_PACKED_NO_PAIR;
        if (flags & PT_PACKED_LINKS)
            read_links(cursor, decision, condition);
    }
    pt_bytes vectors = pt_cursor_array(cursor, decision->vector_count, decision->condition_count);
    for (size_t i = 0; i < vectors.size; i++)
        require(cursor, vectors.data[i] <= PT_CONDITION_NOT_EVALUATED);
    require(cursor, decision->condition_count);
    PT_TRY(check(cursor));
    PT_TRY_ALLOC(decision->vectors = pt_arena_copy(arena, vectors.data, vectors.size));
    pt_find_independence_pairs(decision);
    return NULL;
}

static pt_error *read_function(pt_unpacker *self, pt_cursor *cursor, const pt_source_file *file,
                               pt_coverage_function *function, size_t index) {
    enum { SMALLEST_ITEM = 6 };
    pt_arena *arena = self->arena;
    PT_TRY(read_text(cursor, arena, &function->name));
    function->shape_key = pt_cursor_u64(cursor);
    function->index = read_up_to(cursor, UINT32_MAX);
    uint32_t flags = read_up_to(cursor, UINT8_MAX);
    function->never_ran = flags & PT_PACKED_NEVER_RAN;
    function->is_placeholder = flags & PT_PACKED_PLACEHOLDER;
    function->is_variant = flags & PT_PACKED_VARIANT;
    if (flags & PT_PACKED_FROM_MACRO)
        PT_TRY(pt_plain_name_key(function->name, &function->use_key));
    function->counter_owner = function - read_up_to(cursor, index);
    function->part_count = read_count(cursor, SMALLEST_ITEM);
    function->region_count = read_count(cursor, SMALLEST_ITEM);
    function->branch_count = read_count(cursor, SMALLEST_ITEM);
    function->decision_count = read_up_to(cursor, function->branch_count);
    require(cursor, function->part_count);
    PT_TRY(check(cursor));
    PT_TRY_ALLOC(
        (function->parts = PT_ARENA_NEW(arena, pt_part, function->part_count + (size_t)1)) &&
        (function->regions = pt_arena_alloc(arena, function->region_count * sizeof(pt_region))) &&
        (function->branches = pt_arena_alloc(arena, function->branch_count * sizeof(pt_branch))) &&
        (function->decisions = PT_ARENA_NEW(arena, pt_decision, function->decision_count)));
    for (uint32_t i = 0; i < function->part_count && !cursor->overrun; i++)
        read_part(self, cursor, function, i);
    const pt_part *end = &function->parts[function->part_count];
    require(cursor, function->parts[1].first_region && pt_function_file(function) == file &&
                        end->first_region == function->region_count &&
                        end->first_branch == function->branch_count);
    PT_TRY(check(cursor));
    for (uint32_t i = 0, left = function->branch_count; i < function->decision_count; i++)
        PT_TRY(read_decision(cursor, function, arena, &left, &function->decisions[i]));
    pt_describe_function(function);
    PT_TRY_ALLOC(PT_PUSH(&self->functions, function));
    return NULL;
}

static pt_error *read_marks(pt_cursor *cursor, pt_source_file *file, pt_arena *arena) {
    file->last_line = read_count(cursor, 1);
    file->exclusion_count = read_count(cursor, 6);
    pt_bytes flags = pt_cursor_bytes(cursor, file->last_line);
    PT_TRY_ALLOC((file->line_flags = PT_ARENA_NEW(arena, uint8_t, (size_t)file->last_line + 1)) &&
                 (file->exclusions = PT_ARENA_NEW(arena, pt_exclusion, file->exclusion_count)));
    for (size_t i = 0; i < flags.size; i++)
        file->line_flags[i + 1] = flags.data[i] & (uint8_t)~PT_LINE_UNCHANGED;
    for (pt_exclusion *next = file->exclusions; next < file->exclusions + file->exclusion_count;
         next++) {
        next->start = read_position(cursor);
        next->end = read_position(cursor);
        next->effect = read_up_to(cursor, PT_SPARES_CODE);
        pt_string reason;
        PT_TRY(read_text(cursor, arena, &reason));
        next->reason = reason.data;
    }
    return NULL;
}

static pt_error *read_line_hashes(pt_cursor *cursor, pt_source_file *file, pt_arena *arena) {
    pt_bytes hashes = pt_cursor_array(cursor, file->last_line, sizeof(uint32_t));
    PT_TRY(check(cursor));
    PT_TRY_ALLOC(file->line_hashes = pt_arena_alloc(arena, hashes.size + sizeof(uint32_t)));
    for (size_t line = 0; line < file->last_line; line++)
        file->line_hashes[line + 1] = pt_load32(hashes.data + line * sizeof(uint32_t), false);
    return NULL;
}

static pt_error *read_table(pt_cursor *cursor, pt_line_table *table, pt_arena *arena) {
    table->excluded.lines = read_number(cursor);
    table->excluded.functions = read_number(cursor);
    table->excluded.outcomes = read_number(cursor);
    uint32_t counts[4];
    for (size_t i = 0; i < PT_COUNT_OF(counts); i++)
        counts[i] = read_count(cursor, 2);
    for (uint32_t i = 0; i < counts[0]; i++) {
        uint32_t line = read_line(cursor);
        PT_TRY_ALLOC(PT_PUSH(&table->lines, (pt_line_row){line, read_number(cursor)}));
    }
    for (uint32_t i = 0; i < counts[1]; i++) {
        pt_function_row row = {.first_line = read_line(cursor)};
        row.last_line = read_up_to(cursor, PT_LINE_LIMIT);
        row.count = read_number(cursor);
        PT_TRY(read_text(cursor, arena, &row.name));
        PT_TRY_ALLOC(PT_PUSH(&table->functions, row));
    }
    for (uint32_t i = 0; i < counts[2]; i++) {
        pt_outcome_row row = {.line = read_line(cursor)};
        row.block = read_up_to(cursor, UINT32_MAX);
        row.number = read_up_to(cursor, UINT32_MAX);
        row.was_evaluated = read_up_to(cursor, 1);
        row.count = read_number(cursor);
        PT_TRY_ALLOC(PT_PUSH(&table->outcomes, row));
    }
    for (uint32_t i = 0; i < counts[3]; i++) {
        pt_condition_row row = {.line = read_line(cursor)};
        row.group = read_up_to(cursor, UINT32_MAX);
        row.number = read_up_to(cursor, UINT32_MAX);
        row.shown = (uint8_t)read_up_to(cursor, PT_SHOWN_BOTH);
        PT_TRY_ALLOC(PT_PUSH(&table->conditions, row));
    }
    pt_settle_table(table);
    return NULL;
}

pt_error *pt_unpack_file(pt_unpacker *unpacker, pt_bytes packed, pt_source_file *file) {
    enum { SMALLEST_FUNCTION = 28 };
    pt_arena *arena = unpacker->arena;
    pt_cursor cursor = pt_cursor_on(packed, false);
    uint32_t flags = read_up_to(&cursor, PT_PACKED_MARKS | PT_PACKED_LINE_HASHES | PT_PACKED_TABLE);
    if (flags & PT_PACKED_MARKS)
        PT_TRY(read_marks(&cursor, file, arena));
    if ((flags & PT_PACKED_MARKS) && (flags & PT_PACKED_LINE_HASHES))
        PT_TRY(read_line_hashes(&cursor, file, arena));
    if (flags & PT_PACKED_TABLE) {
        PT_TRY_ALLOC(file->table = PT_ARENA_NEW(arena, pt_line_table, 1));
        PT_TRY(read_table(&cursor, file->table, arena));
    }
    uint32_t count = file->table ? 0 : read_count(&cursor, SMALLEST_FUNCTION);
    pt_coverage_function *functions = PT_ARENA_NEW(arena, pt_coverage_function, count);
    PT_TRY_ALLOC(functions);
    for (uint32_t i = 0; i < count; i++)
        PT_TRY(read_function(unpacker, &cursor, file, &functions[i], i));
    require(&cursor, !pt_cursor_left(&cursor));
    return check(&cursor);
}
