/*
 * A compiler's regions also span text that is no code, and that no test could run. This finds it
 * line by line, since lexing every source would cost more than the rest of a report.
 */
#include "coverage/select/scan.h"

#include "base/text.h"

/* Closing brackets, with what may follow them, or nothing but a comment. */
static bool is_only_braces(pt_lexer lexer) {
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        if (pt_is_word(token, " while "))
            return pt_take_sign(&lexer, "(") &&
                   pt_is_listed(" 0 false ", pt_next_token(&lexer).text) &&
                   pt_take_sign(&lexer, ")");
        if (!pt_is_sign(token, "})];,\\"))
            return false;
    }
    return true;
}

static void mark_lines(pt_marks *marks) {
    const pt_source_text *source = &marks->source;
    bool is_rust = pt_is_rust(marks), continues_directive = false;
    for (uint32_t number = 1; number <= PT_MIN(source->line_count, marks->file->last_line);
         number++) {
        pt_string line = pt_source_line(source, number);
        if (number == 1)
            line = pt_lines_of(pt_bytes_of_string(line)).rest;
        const char *at = line.data, *end = line.data + line.size;
        while (at < end && (uint8_t)*at <= ' ')
            at++;
        char first = at < end ? *at : '}';
        uint8_t flags = continues_directive ? PT_LINE_MACRO_BODY : 0;
        if (first == '#' && !is_rust && !continues_directive)
            flags = PT_LINE_DIRECTIVE;
        continues_directive = flags && at < end && end[-1] == '\\';
        /* Clang's mappings already skip comments. */
        if ((first == '}' || first == ')' || first == ']' || (first == '/' && is_rust)) &&
            (end - at <= 1 || is_only_braces((pt_lexer){at, end, is_rust})))
            flags |= PT_LINE_BRACE;
        marks->flags[number] |= flags;
    }
}

/* A function that a macro defines has no other lines than those of the macro. */
static void unmark_functions_in_macros(pt_marks *marks) {
    const pt_source_file *file = marks->file;
    const uint8_t in_macro = PT_LINE_DIRECTIVE | PT_LINE_MACRO_BODY;
    for (size_t i = 0; i < file->group_count; i++) {
        const pt_coverage_function *function = file->groups[i].functions[0];
        for (uint32_t line = function->start.line;
             line <= PT_MIN(function->end_line, file->last_line) && (marks->flags[line] & in_macro);
             line++)
            marks->flags[line] &= (uint8_t)~in_macro;
    }
}

/* From within a function's head: where its body or its list of initialisers starts, or NULL. */
static const char *find_body(pt_lexer lexer) {
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        if (pt_is_sign(token, "{"))
            return token.text.data;
        if (pt_is_sign(token, ";}") || (pt_is_sign(token, "([") && !pt_skip_brackets(&lexer)))
            break;
    }
    return NULL;
}

/* Such a function runs only in the compiler. Libraries spell the word through a macro. */
static pt_error *exclude_consteval_functions(pt_marks *marks) {
    const pt_source_file *file = marks->file;
    pt_lexer lexer = pt_lexer_from(marks, marks->source.text.items);
    size_t group = 0;
    for (pt_token token, before = {0}; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;
         before = token) {
        if (token.kind != PT_TOKEN_WORD || pt_is_word(before, " if ") || pt_is_sign(before, "!") ||
            !(pt_is_word(token, " consteval CONSTEVAL ") || pt_ends_with(token.text, "_CONSTEVAL")))
            continue;
        const char *body = find_body(lexer);
        uint64_t head = pt_position_key(pt_source_position(&marks->source, token.text.data));
        while (group < file->group_count &&
               pt_position_key(file->groups[group].functions[0]->start) < head)
            group++;
        if (!body || group == file->group_count)
            continue;
        const pt_function_group *found = &file->groups[group];
        bool never_ran = pt_position_key(found->functions[0]->start) <=
                         pt_position_key(pt_source_position(&marks->source, body));
        for (size_t i = 0; i < found->count; i++)
            never_ran &= found->functions[i]->is_placeholder || !found->functions[i]->count;
        if (never_ran)
            PT_TRY(pt_exclude_group(marks, group, "consteval"));
    }
    return NULL;
}

pt_error *pt_mark_what_is_not_code(pt_marks *marks) {
    mark_lines(marks);
    unmark_functions_in_macros(marks);
    const pt_source_text *source = &marks->source;
    bool may_have_consteval = !pt_ends_with(pt_string_of(marks->file->local_path), ".c") &&
                              !pt_is_rust(marks) &&
                              (pt_source_find(source, source->text.items, "consteval") ||
                               pt_source_find(source, source->text.items, "CONSTEVAL"));
    return may_have_consteval ? exclude_consteval_functions(marks) : NULL;
}
