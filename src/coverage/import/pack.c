#include "coverage/import/packing.h"

/* A function has up to millions of regions, so room is made for all of them at once. */
enum { LONGEST_ITEM = 8 * PT_ULEB128_LONGEST };

static void put_text(pt_output *output, pt_string text) {
    pt_put_uleb128(output, text.size);
    pt_put_string(output, text);
}

static void put_numbers(pt_output *output, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        pt_put_uleb128(output, numbers[i]);
}

#define PUT_NUMBERS(output, ...)                                                                   \
    put_numbers(output, (const uint64_t[]){__VA_ARGS__},                                           \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static inline uint8_t *encode(uint8_t *at, uint64_t number) {
    if (number >= 0x80)
        return pt_encode_uleb128(at, number);
    *at = (uint8_t)number;
    return at + 1;
}

/* The first line is told from that of the range before, with the sign in the lowest bit. */
static inline uint8_t *encode_range(uint8_t *at, uint32_t *line, pt_position start,
                                    pt_position end) {
    at = encode(at, start.line >= *line ? (uint64_t)(start.line - *line) << 1
                                        : ((uint64_t)(*line - start.line) << 1) - 1);
    *line = start.line;
    return encode(encode(encode(at, start.column), end.line - start.line), end.column);
}

static void put_part(pt_output *output, const pt_coverage_function *function, const pt_part *part,
                     uint32_t file_id) {
    uint32_t region_count = part[1].first_region - part->first_region;
    uint32_t branch_count = part[1].first_branch - part->first_branch, line = 0;
    uint8_t *start =
        (uint8_t *)pt_output_room(output, ((size_t)region_count + branch_count + 1) * LONGEST_ITEM);
    if (!start)
        return;
    uint8_t *at = encode(encode(encode(start, file_id), region_count), branch_count);
    at = encode(encode(encode(at, (uint32_t)(part->site + 1)), part->depth), part->is_excluded);
    for (uint32_t i = part->first_region; i < part[1].first_region; i++) {
        const pt_region *region = &function->regions[i];
        *at++ = region->kind | (region->repeated ? PT_PACKED_REPEATED : 0);
        at = encode(encode_range(at, &line, region->start, region->end), region->count);
        if (region->kind == PT_REGION_EXPANSION)
            at = encode(at, region->expanded_part - (uint64_t)(part - function->parts));
    }
    for (uint32_t i = part->first_branch; i < part[1].first_branch; i++) {
        const pt_branch *branch = &function->branches[i];
        *at++ = (uint8_t)(branch->kind | (branch->repeated ? PT_PACKED_REPEATED : 0) |
                          (branch->true_folded ? PT_PACKED_TRUE_FOLDED : 0) |
                          (branch->false_folded ? PT_PACKED_FALSE_FOLDED : 0));
        at = encode_range(at, &line, branch->start, branch->end);
        at = encode(encode(at, branch->true_count), branch->false_count);
    }
    output->size += (size_t)(at - start);
}

static void put_decision(pt_output *output, const pt_decision *decision) {
    PUT_NUMBERS(output, decision->start.line, decision->start.column, decision->end.line,
                decision->end.column, decision->part, decision->repeated, decision->condition_count,
                decision->vector_count, decision->false_vector_count);
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        const pt_condition *condition = &decision->conditions[i];
        PUT_NUMBERS(output, condition->start.line, condition->start.column, condition->part,
                    (condition->folded ? PT_PACKED_CONSTANT : 0U) |
                        (condition->has_no_pair ? PT_PACKED_NO_PAIR : 0U) | PT_PACKED_LINKS);
        PUT_NUMBERS(output, condition->end.line, condition->end.column);
        for (size_t side = 0; side < 2; side++) /* PT_DECIDED becomes 0 */
            PUT_NUMBERS(output, (uint32_t)(condition->next[side] + 1), condition->is_never[side]);
    }
    pt_put_bytes(output, decision->vectors,
                 (size_t)decision->vector_count * decision->condition_count);
}

static void put_function(pt_output *output, const pt_coverage_function *const *functions,
                         size_t index, const uint32_t *file_ids) {
    const pt_coverage_function *function = functions[index];
    size_t owner = index;
    while (owner && functions[owner] != function->counter_owner)
        owner--;
    put_text(output, function->name);
    pt_put_word(output, function->shape_key);
    PUT_NUMBERS(output, function->index,
                (function->never_ran ? PT_PACKED_NEVER_RAN : 0U) |
                    (function->is_placeholder ? PT_PACKED_PLACEHOLDER : 0U) |
                    (function->is_variant ? PT_PACKED_VARIANT : 0U) |
                    (function->use_key ? PT_PACKED_FROM_MACRO : 0U),
                functions[owner] == function->counter_owner ? index - owner : 0,
                function->part_count, function->region_count, function->branch_count,
                function->decision_count);
    for (const pt_part *part = function->parts; part < function->parts + function->part_count;
         part++)
        put_part(output, function, part, file_ids[part->file->index]);
    for (uint32_t i = 0; i < function->decision_count; i++)
        put_decision(output, &function->decisions[i]);
}

static void put_marks(pt_output *output, const pt_source_file *file) {
    PUT_NUMBERS(output, file->last_line, file->exclusion_count);
    pt_put_bytes(output, file->line_flags + 1, file->last_line);
    for (size_t i = 0; i < file->exclusion_count; i++) {
        const pt_exclusion *exclusion = &file->exclusions[i];
        PUT_NUMBERS(output, exclusion->start.line, exclusion->start.column, exclusion->end.line,
                    exclusion->end.column, exclusion->effect);
        put_text(output, pt_string_of(exclusion->reason));
    }
}

static void put_line_hashes(pt_output *output, const pt_source_file *file) {
    char *at = pt_output_room(output, file->last_line * sizeof(uint32_t));
    for (size_t line = 0; at && line < file->last_line; line++)
        pt_store32_le(at + line * sizeof(uint32_t), file->line_hashes[line + 1]);
    output->size += at ? file->last_line * sizeof(uint32_t) : 0;
}

static void put_table(pt_output *output, const pt_line_table *table) {
    PUT_NUMBERS(output, table->excluded.lines, table->excluded.functions, table->excluded.outcomes,
                table->lines.count, table->functions.count, table->outcomes.count,
                table->conditions.count);
    for (size_t i = 0; i < table->lines.count; i++)
        PUT_NUMBERS(output, table->lines.items[i].line, table->lines.items[i].count);
    for (size_t i = 0; i < table->functions.count; i++) {
        const pt_function_row *row = &table->functions.items[i];
        PUT_NUMBERS(output, row->first_line, row->last_line, row->count);
        put_text(output, row->name);
    }
    for (size_t i = 0; i < table->outcomes.count; i++) {
        const pt_outcome_row *row = &table->outcomes.items[i];
        PUT_NUMBERS(output, row->line, row->block, row->number, row->was_evaluated, row->count);
    }
    for (size_t i = 0; i < table->conditions.count; i++) {
        const pt_condition_row *row = &table->conditions.items[i];
        PUT_NUMBERS(output, row->line, row->group, row->number, row->shown);
    }
}

void pt_pack_file(pt_output *output, const pt_source_file *file,
                  const pt_coverage_function *const *functions, size_t function_count,
                  const uint32_t *file_ids) {
    bool has_hashes = file->line_flags && file->line_hashes;
    pt_put_uleb128(output, (file->line_flags ? PT_PACKED_MARKS : 0U) |
                               (has_hashes ? PT_PACKED_LINE_HASHES : 0U) |
                               (file->table ? PT_PACKED_TABLE : 0U));
    if (file->line_flags)
        put_marks(output, file);
    if (has_hashes)
        put_line_hashes(output, file);
    if (file->table) {
        put_table(output, file->table);
        return;
    }
    pt_put_uleb128(output, function_count);
    for (size_t i = 0; i < function_count; i++)
        put_function(output, functions, i, file_ids);
}
