/* Turns stretches of text, and functions, into exclusions. */
#include "coverage/select/scan.h"

/* The pattern of a Rust match arm is no code of its own. */
static bool holds_code(const pt_marks *marks, const char *start, const char *end) {
    pt_lexer lexer = {start, PT_MAX(start, end), .is_rust = pt_is_rust(marks)};
    bool found = false;
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        if (lexer.is_rust && pt_is_sign(token, "=") && pt_take_sign(&lexer, ">"))
            found = false;
        else
            found |= !pt_is_sign(token, "{}();,\\") && !pt_is_word(token, " void ");
    }
    return found;
}

pt_error *pt_exclude_text(pt_marks *marks, const char *start, const char *end,
                          pt_exclusion_effect effect, unsigned line_flags, const char *reason) {
    const pt_source_text *source = &marks->source;
    pt_exclusion exclusion = {pt_source_position(source, start), pt_source_position(source, end),
                              effect, reason, 0};
    pt_string first = pt_source_line(source, exclusion.start.line);
    pt_string last = pt_source_line(source, exclusion.end.line);
    uint32_t first_whole = exclusion.start.line + holds_code(marks, first.data, start);
    uint32_t last_whole = exclusion.end.line - holds_code(marks, end, last.data + last.size);
    pt_flag_lines(marks, first_whole, last_whole, line_flags);
    /* A table knows no columns, so all that it has of a line stands at the first. */
    if (marks->file->table && effect == PT_SPARES_CODE) {
        if (first_whole > last_whole)
            return NULL;
        exclusion.start = (pt_position){.line = first_whole, .column = 1};
        if (last_whole < exclusion.end.line)
            exclusion.end = (pt_position){.line = last_whole, .column = INT32_MAX};
    }
    return pt_exclude(marks, exclusion);
}

static pt_position end_of(const pt_function_group *group) {
    pt_position end = {0};
    for (size_t i = 0; i < group->count; i++) {
        const pt_coverage_function *function = group->functions[i];
        for (uint32_t j = 0; j < function->parts[1].first_region; j++)
            if (pt_position_key(function->regions[j].end) > pt_position_key(end))
                end = function->regions[j].end;
    }
    return end;
}

/* A lambda's first and last line also belong to the function around it. */
static bool shares_line(const pt_source_file *file, size_t group, uint32_t line) {
    enum { LOOK_BACK = 1000 };
    for (size_t i = group - PT_MIN(group, (size_t)LOOK_BACK); i < group; i++)
        if (file->groups[i].functions[0]->end_line >= line)
            return true;
    return false;
}

pt_error *pt_exclude_group(pt_marks *marks, size_t group, const char *reason) {
    const pt_source_file *file = marks->file;
    pt_position start = file->groups[group].functions[0]->start, end = end_of(&file->groups[group]);
    if (file->table)
        return pt_exclude_lines(marks, start.line, end.line, PT_EXCLUDES_LINES, reason);
    pt_flag_lines(marks, start.line + shares_line(file, group, start.line),
                  end.line - shares_line(file, group, end.line), PT_LINE_EXCLUDED);
    return pt_exclude(marks, (pt_exclusion){start, end, PT_EXCLUDES_CODE, reason, 0});
}

const char *pt_option_as_reason(pt_marks *marks, const char *option, const char *value) {
    return pt_arena_format(&marks->arena, "--%s=%s", option, value);
}
