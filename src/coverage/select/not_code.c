/*
 * A compiler's regions also span text that is no code, and that no test could run. This finds it
 * line by line, since lexing every source would cost more than the rest of a report.
 */
#include "coverage/select/scan.h"

#include "base/hash.h"
#include "base/text.h"
#include "coverage/builder.h"

enum { IN_MACRO = PT_LINE_DIRECTIVE | PT_LINE_MACRO_BODY };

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
            (end - at <= 1 || is_only_braces((pt_lexer){at, end, .is_rust = is_rust})))
            flags |= PT_LINE_BRACE;
        marks->flags[number] |= flags;
    }
}

static pt_error *name_uses(const pt_function_group *group) {
    for (size_t i = 0; i < group->count; i++) {
        pt_coverage_function *function = (pt_coverage_function *)group->functions[i];
        PT_TRY(pt_plain_name_key(function->name, &function->use_key));
    }
    return NULL;
}

/* Moves `macro` on to the first `macro_rules!` that ends after `at`. Whether it holds `at`. */
static bool is_in_rust_macro(const pt_marks *marks, pt_string *macro, const char *at) {
    while (at && macro->data && macro->data + macro->size <= at) {
        const char *start =
            pt_source_find(&marks->source, macro->data + macro->size, "macro_rules");
        pt_lexer lexer = pt_lexer_from(marks, start ? start : at);
        pt_next_token(&lexer);
        if (start && pt_take_sign(&lexer, "!") && pt_next_token(&lexer).kind == PT_TOKEN_WORD &&
            pt_take_sign(&lexer, "([{"))
            pt_skip_brackets(&lexer);
        *macro = (pt_string){start, start ? (size_t)(lexer.at - start) : 0};
    }
    return at && macro->data && macro->data <= at;
}

/* The functions that a macro defines all start in the macro, like a template's instantiations. */
static pt_error *separate_functions_in_macros(pt_marks *marks) {
    pt_source_file *file = marks->file;
    pt_string rust_macro = {pt_is_rust(marks) ? marks->source.text.items : NULL, 0};
    bool has_several = false;
    for (const pt_function_group *group = file->groups; group < file->groups + file->group_count;
         group++) {
        pt_position start = group->functions[0]->start;
        if (!(marks->flags[start.line] & IN_MACRO) &&
            !(rust_macro.data &&
              is_in_rust_macro(marks, &rust_macro, pt_source_at(&marks->source, start))))
            continue;
        PT_TRY(name_uses(group));
        has_several |= group->count > 1;
    }
    return has_several ? pt_regroup_functions(file, &marks->arena) : NULL;
}

/* A function that a macro defines has no other lines than those of the macro. */
static void unmark_functions_in_macros(pt_marks *marks) {
    const pt_source_file *file = marks->file;
    for (size_t i = 0; i < file->group_count; i++) {
        const pt_coverage_function *function = file->groups[i].functions[0];
        for (uint32_t line = function->start.line;
             line <= PT_MIN(function->end_line, file->last_line) && (marks->flags[line] & IN_MACRO);
             line++)
            marks->flags[line] &= (uint8_t)~IN_MACRO;
    }
}

/* Moves past what people write after a jump only for form's sake, and gives the next token. */
static pt_token skip_formalities(pt_lexer lexer) {
    pt_token token;
    do
        token = pt_next_token(&lexer);
    while (pt_is_sign(token, ";}") || pt_is_word(token, " break ") ||
           token.kind == PT_TOKEN_DIRECTIVE);
    return token;
}

/* A label's region may lie within that of the dead code before it. */
static void drop_if_only_formal(pt_marks *marks, pt_region *region) {
    const pt_source_text *source = &marks->source;
    const char *start = pt_source_at(source, region->start),
               *end = pt_source_at(source, region->end);
    if (!start || !end || start == end)
        return;
    pt_token next = skip_formalities((pt_lexer){start, .end = end});
    if (next.kind != PT_TOKEN_END && !pt_is_word(next, " case default "))
        return;
    region->kind = PT_REGION_GAP;
    uint32_t last = pt_source_position(source, next.text.data).line;
    for (uint32_t line = region->start.line; line <= PT_MIN(last, source->line_count); line++)
        if (skip_formalities(pt_lexer_on(pt_source_line(source, line), false)).kind == PT_TOKEN_END)
            pt_flag_lines(marks, line, line, PT_LINE_BRACE);
}

/* What follows a jump in a macro may be dead at one use alone, so it is never a miss. */
static void drop_dead_regions(pt_marks *marks, const pt_coverage_function *function) {
    for (uint32_t part = 0; part < function->part_count; part++) {
        pt_region *first = function->regions + function->parts[part].first_region;
        for (pt_region *region = first;
             region < function->regions + function->parts[part + 1].first_region; region++) {
            if (!region->is_dead || region->kind != PT_REGION_CODE)
                continue;
            if (part == PT_MAIN_PART)
                drop_if_only_formal(marks, region);
            else if (!first->is_dead)
                region->kind = PT_REGION_GAP;
        }
    }
}

static bool spans(const pt_branch *branch, const char *text) {
    return branch->end.column - branch->start.column == strlen(text);
}

static bool starts_with_else_blocker(const pt_source_text *source, pt_position start) {
    static const char *const tokens[] = {"switch", "(", "0", ")", "case", "0", ":", "default"};
    pt_lexer lexer = {pt_source_at(source, start), .end = source->text.items + source->text.count};
    for (size_t i = 0; i < PT_COUNT_OF(tokens); i++)
        if (!lexer.at || !pt_string_equal(pt_next_token(&lexer).text, pt_string_of(tokens[i])))
            return false;
    return true;
}

/*
 * Macros such as googletest's start with `switch (0) case 0: default:`, so that an `else` after
 * them cannot join their `if`. `known` is the last such macro.
 */
static pt_error *fold_else_blockers(const pt_marks *marks, const pt_coverage_function *function,
                                    uint64_t *known) {
    for (const pt_part *part = function->parts + 1; part < function->parts + function->part_count;
         part++) {
        pt_branch *label = function->branches + part->first_branch;
        if (part[1].first_branch - part->first_branch < 2 || !spans(label, "case 0") ||
            !spans(label + 1, "default") || part->first_region == part[1].first_region)
            continue;
        pt_position start = function->regions[part->first_region].start;
        uint64_t key = pt_hash_pair(part->file->path_hash, pt_position_key(start));
        const pt_source_text *source = NULL;
        PT_TRY(key == *known ? NULL : pt_find_macro_text(marks, part->file, &source));
        if (key != *known && !(source && starts_with_else_blocker(source, start)))
            continue;
        *known = key;
        label[0].false_folded |= !label[0].false_count;
        label[1].true_folded |= !label[1].true_count;
    }
    return NULL;
}

pt_error *pt_mark_what_is_not_code(pt_marks *marks) {
    mark_lines(marks);
    PT_TRY(separate_functions_in_macros(marks));
    unmark_functions_in_macros(marks);
    /* In rustc's mappings, the counter zero can stand for real code that it optimised away. */
    for (size_t i = 0; i < marks->file->function_count; i++)
        if (marks->file->functions[i]->has_dead_regions && !pt_is_rust(marks))
            drop_dead_regions(marks, marks->file->functions[i]);
    uint64_t blocker = 0;
    for (size_t i = 0; i < marks->file->function_count; i++)
        if (marks->file->functions[i]->branch_count)
            PT_TRY(fold_else_blockers(marks, marks->file->functions[i], &blocker));
    return pt_exclude_compile_time_functions(marks);
}
