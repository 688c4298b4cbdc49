#include "report/export/json_values.h"

#include "coverage/totals.h"
#include "report/numbers.h"

#include <inttypes.h>

enum { ROW_SIZE = 10 * (PT_U64_DIGITS + 1) }; /* enough for any one array of numbers */

/* Opens an array with a range. NULL if the output has failed. */
static inline char *open_row(pt_output *output, pt_position start, pt_position end,
                             bool *is_first) {
    char *at = pt_output_room(output, ROW_SIZE);
    if (!at)
        return NULL;
    *at = ',';
    at += !*is_first;
    *is_first = false;
    *at++ = '[';
    at = pt_format_field(pt_format_field(at, start.line, ','), start.column, ',');
    return pt_format_field(pt_format_field(at, end.line, ','), end.column, ',');
}

void pt_json_region(pt_output *output, const pt_region *region, uint32_t part, bool *is_first) {
    char *at = open_row(output, region->start, region->end, is_first);
    if (!at)
        return;
    at = pt_format_field(pt_format_field(at, pt_json_count(region->count), ','), part, ',');
    at = pt_format_field(pt_format_field(at, region->expanded_part, ','), region->kind, ']');
    pt_output_commit(output, at);
}

void pt_json_branch(pt_output *output, const pt_branch *branch, bool *is_first) {

    char *at = open_row(output, branch->start, branch->end, is_first);
    if (!at)
        return;
    at = pt_format_field(at, pt_json_count(branch->true_count), ',');
    at = pt_format_field(at, pt_json_count(branch->false_count), ',');
    at = pt_format_text(pt_format_field(at, branch->part, ','), "0,");
    pt_output_commit(output, pt_format_field(at, branch->kind, ']'));
}

void pt_json_decision(pt_output *output, const pt_decision *decision, bool *is_first) {
    static const char *const states[] = {"false", "true", [PT_CONDITION_NOT_EVALUATED] = "null"};
    char *at = open_row(output, decision->start, decision->end, is_first);
    if (!at)
        return;
    pt_output_commit(output, at);
    pt_putf(output, "%u,%u,%u,0,%d,[", decision->vector_count - decision->false_vector_count,
            decision->false_vector_count, decision->part, PT_REGION_DECISION);
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        pt_put(output, i ? "," : "");
        pt_put(output, states[decision->conditions[i].covered]);
    }
    pt_put(output, "],[");
    const uint8_t *state = decision->vectors;
    for (uint32_t vector = 0; vector < decision->vector_count + decision->unrun_count; vector++) {
        pt_put(output, vector ? ",{\"conditions\":[" : "{\"conditions\":[");
        for (uint32_t i = 0; i < decision->condition_count; i++) {
            pt_put(output, i ? "," : "");
            pt_put(output, states[*state++]);
        }
        pt_putf(output, "],\"executed\":%s,\"result\":%s}", states[vector < decision->vector_count],
                states[pt_vector_result(decision, vector)]);
    }
    pt_put(output, "]]");
}

void pt_json_regions(pt_output *output, const pt_coverage_function *function) {
    bool is_first = true;
    pt_put_char(output, '[');
    for (uint32_t part = 0; part < function->part_count; part++)
        for (uint32_t i = function->parts[part].first_region;
             i < function->parts[part + 1].first_region; i++)
            if (!pt_site_is_excluded(function, part, function->regions[i].start, PT_EXCLUDE_LINE))
                pt_json_region(output, &function->regions[i], part, &is_first);
    pt_put_char(output, ']');
}

void pt_json_paths(pt_output *output, const pt_coverage_function *function,
                   const pt_string *quoted_paths) {
    for (uint32_t part = 0; part < function->part_count; part++) {
        const pt_source_file *file = function->parts[part].file;
        pt_put_char(output, part ? ',' : '[');
        pt_put_string(output, quoted_paths[file->index]);
    }
    pt_put_char(output, ']');
}

void pt_json_segments(pt_output *output, const pt_segments *segments) {
    /* The three flags, by their bits. */
    static const char endings[8][24] = {
        "false,false,false]", "true,false,false]", "false,true,false]", "true,true,false]",
        "false,false,true]",  "true,false,true]",  "false,true,true]",  "true,true,true]",
    };
    pt_put_char(output, '[');
    for (size_t i = 0; i < segments->count; i++) {
        const pt_segment *segment = &segments->items[i];
        char *at = pt_output_room(output, ROW_SIZE);
        if (!at)
            return;
        at = i ? pt_format_text(at, ",[") : pt_format_text(at, "[");
        at = pt_format_field(pt_format_field(at, segment->start.line, ','), segment->start.column,
                             ',');
        at = pt_format_field(at, pt_json_count(segment->count), ',');
        memcpy(at, endings[segment->has_count | segment->is_entry << 1 | segment->is_gap << 2],
               sizeof endings[0]);
        at += strlen(endings[0]) - segment->has_count - segment->is_entry - segment->is_gap;
        pt_output_commit(output, at);
    }
    pt_put_char(output, ']');
}

static void put_ratio(pt_output *output, const char *opening, pt_ratio ratio, bool with_misses) {
    pt_putf(output, "%s:{\"count\":%" PRIu64 ",\"covered\":%" PRIu64, opening, ratio.count,
            ratio.covered);
    if (with_misses)
        pt_putf(output, ",\"notcovered\":%" PRIu64, ratio.count - ratio.covered);
    pt_putf(output, ",\"percent\":%.17g}", pt_percent(ratio));
}

void pt_json_totals(pt_output *output, const pt_totals *totals) {
    put_ratio(output, "{\"branches\"", totals->branches, true);
    put_ratio(output, ",\"functions\"", totals->functions, false);
    put_ratio(output, ",\"instantiations\"", totals->instantiations, false);
    put_ratio(output, ",\"lines\"", totals->lines, false);
    put_ratio(output, ",\"mcdc\"", totals->conditions, true);
    put_ratio(output, ",\"regions\"", totals->regions, true);
    pt_put_char(output, '}');
}
