/*
 * In `EXPECT_EQ(a, b) << message`, the message runs only on failure. Clang gives the arguments and
 * the message together a region for each construct that the macro leaves open, the failing side
 * first. The highest count is right for the arguments, and the first for the message. Only the text
 * says where one ends and the other begins.
 */
#include "coverage/select/scan.h"

#include "base/text.h"

static bool is_at(pt_position a, pt_position b) { return pt_position_key(a) == pt_position_key(b); }

static bool is_copy(const pt_region *a, const pt_region *b) {
    return a->kind == PT_REGION_CODE && b->kind == PT_REGION_CODE && is_at(a->start, b->start) &&
           is_at(a->end, b->end) && !is_at(a->start, a->end);
}

/* Ends the copies after `failure` with the macro's arguments. */
static pt_error *set_message_apart(pt_marks *marks, pt_region *failure, const pt_region *end,
                                   bool is_spared) {
    const pt_source_text *source = &marks->source;
    pt_lexer lexer = {pt_source_at(source, failure->start),
                      .end = pt_source_at(source, failure->end)};
    if (!lexer.at || !lexer.end || lexer.end < lexer.at || !pt_take_sign(&lexer, "(") ||
        !pt_skip_brackets(&lexer))
        return NULL;
    pt_position arguments_end = pt_source_position(source, lexer.at);
    if (!pt_take_operator(&lexer, "<<"))
        return NULL;
    for (pt_region *copy = failure + 1; copy != end && is_copy(copy, failure); copy++)
        copy->end = arguments_end;
    pt_position own_lines = {.line = arguments_end.line + 1, .column = 1};
    if (!is_spared || own_lines.line > failure->end.line)
        return NULL;
    pt_flag_lines(marks, own_lines.line, failure->end.line, PT_LINE_SPARED);
    return pt_exclude(marks, (pt_exclusion){own_lines, failure->end, PT_SPARES_CODE,
                                            "an assertion's message", 0});
}

pt_error *pt_find_streamed_messages(pt_marks *marks, bool are_spared) {
    if (pt_is_rust(marks) || pt_ends_with(pt_string_of(marks->file->local_path), ".c"))
        return NULL;
    for (size_t i = 0; i < marks->file->function_count; i++) {
        const pt_coverage_function *function = marks->file->functions[i];
        if (function->region_count < 4)
            continue;
        pt_region *end = function->regions + function->parts[1].first_region;
        for (pt_region *region = function->regions + 1; region + 1 < end; region++)
            if (is_copy(region, region + 1) && !is_copy(region - 1, region))
                PT_TRY(set_message_apart(marks, region, end, are_spared));
    }
    return NULL;
}
