/* Finds the uses of macros in the text, since Rust's mappings and system macros do not show them.
 */
#include "coverage/select/scan.h"

#include "base/pattern.h"
#include "base/text.h"
#include "coverage/select/unreached.h"

#include <ctype.h>

/* A bracket in a comment may never close, and each such one must not cost the whole file. */
enum { LONGEST_ASSERTION = 16 << 10 };
enum { DEEPEST_MARKER = 8 };

#define UNREACHABLE " unreachable __builtin_unreachable "

/* After a macro's name, moves past its arguments. False if it has none. */
static bool take_arguments(pt_lexer *lexer) {
    pt_lexer after = *lexer;
    bool found = lexer->is_rust ? pt_take_sign(&after, "!") && pt_take_sign(&after, "([{")
                                : pt_take_sign(&after, "(");
    if (!found || !pt_skip_brackets(&after))
        return false;
    *lexer = after;
    return true;
}

/* assert(0), assert(false && "why") and assert(!"why") only mark a place that is never reached. */
static bool always_fails(pt_lexer lexer) {
    pt_take_sign(&lexer, "!");
    pt_take_sign(&lexer, "([{");
    if (pt_take_sign(&lexer, "!"))
        return pt_peek_token(lexer).text.data[0] == '"';
    return pt_is_listed(" 0 false ", pt_next_token(&lexer).text) && pt_take_sign(&lexer, "),&");
}

/* Back over a path such as `std::`. */
static const char *start_of_path(const pt_source_text *source, const char *name) {
    while (name > source->text.items && (isalnum((uint8_t)name[-1]) || strchr("_:", name[-1])))
        name--;
    return name;
}

static pt_lexer assertion_from(const pt_marks *marks, const char *at) {
    pt_lexer lexer = pt_lexer_from(marks, at);
    lexer.end = at + PT_MIN(lexer.end - at, LONGEST_ASSERTION);
    return lexer;
}

static pt_error *spare_use(pt_marks *marks, pt_paired_tokens *tokens, pt_token name,
                           const char *end, bool is_never_reached) {
    const pt_source_text *source = &marks->source;
    bool is_rust = pt_is_rust(marks);
    const char *reason =
        pt_arena_format(&marks->arena, "%.*s%s", PT_STRING_ARGS(name.text), is_rust ? "!" : "");
    PT_TRY_ALLOC(reason);
    const char *start = start_of_path(source, name.text.data);
    pt_string spared = {start, (size_t)(end - start)};
    if (is_never_reached && !is_rust)
        PT_TRY(pt_follow_unreached_marker(marks, tokens, &spared, reason));
    PT_TRY(pt_exclude_text(marks, spared.data, spared.data + spared.size, PT_SPARES_CODE,
                           is_never_reached ? PT_LINE_SPARED : 0, reason));
    /* The lines of a failure's message. An assertion that no test reaches stays a miss. */
    pt_flag_lines(marks, pt_source_position(source, start).line + 1,
                  pt_source_position(source, end).line, PT_LINE_SPARED);
    return NULL;
}

static pt_error *spare_uses(pt_marks *marks, pt_paired_tokens *tokens, const char *stem,
                            const char *names, bool are_never_reached) {
    const pt_source_text *source = &marks->source;
    for (const char *at = source->text.items; (at = pt_source_find(source, at, stem));) {
        while (at > source->text.items && (isalnum((uint8_t)at[-1]) || at[-1] == '_'))
            at--;
        pt_lexer lexer = assertion_from(marks, at);
        pt_token name = pt_next_token(&lexer);
        pt_lexer after_name = lexer;
        at = lexer.at;
        if (!pt_is_word(name, names) || !take_arguments(&lexer))
            continue;
        PT_TRY(spare_use(marks, tokens, name, lexer.at,
                         are_never_reached || always_fails(after_name)));
    }
    return NULL;
}

/* `*source` is NULL if the text of a macro's file cannot be read. */
static pt_error *find_text(const pt_marks *marks, pt_source_file *file,
                           const pt_source_text **source) {
    *source = &marks->source;
    pt_error *error = file == marks->file ? NULL : pt_source_cached(file, source);
    if (error && error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error_free(error);
    return NULL;
}

/* Whether a macro comes to a marker such as assert(0) before it does anything else. */
static pt_error *is_unreached_marker(const pt_marks *marks, const pt_coverage_function *function,
                                     uint32_t part, bool *is_marker) {
    const pt_region *first = function->regions + function->parts[part].first_region;
    const pt_region *end = function->regions + function->parts[part + 1].first_region;
    const pt_source_text *source = NULL;
    PT_TRY(first < end ? find_text(marks, function->parts[part].file, &source) : NULL);
    const char *start = source ? pt_source_at(source, first->start) : NULL;
    const char *stop = source ? pt_source_at(source, first->end) : NULL;
    if (!start || !stop || stop < start)
        return NULL;
    pt_lexer lexer = pt_lexer_in_macro((pt_string){start, (size_t)(stop - start)}, false);
    pt_token token;
    while ((token = pt_next_token(&lexer)).kind != PT_TOKEN_END) {
        bool is_assertion = pt_is_word(token, " assert ");
        *is_marker = is_assertion ? always_fails(lexer) : pt_is_word(token, UNREACHABLE);
        if (*is_marker)
            return NULL;
        if (is_assertion ? !take_arguments(&lexer)
                         : !pt_is_sign(token, "(){};,:") && !pt_is_word(token, " do void std "))
            break;
    }
    uint64_t at = pt_position_key(pt_source_position(source, token.text.data));
    for (const pt_region *use = first; use < end && token.kind == PT_TOKEN_WORD; use++)
        if (use->kind == PT_REGION_EXPANSION && pt_position_key(use->start) == at &&
            function->parts[part].depth < DEEPEST_MARKER)
            return is_unreached_marker(marks, function, use->expanded_part, is_marker);
    return NULL;
}

/* Most macros are operands, and the character before them tells so without a look at the macro. */
static bool may_start_statement(const pt_source_text *source, const char *at) {
    while (at > source->text.items && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at > source->text.items && strchr("\n;{}):e", at[-1]);
}

/* The mapping says which definition of a project's own macro was in force. */
static pt_error *spare_own_markers(pt_marks *marks, pt_paired_tokens *tokens,
                                   const pt_coverage_function *function) {
    for (uint32_t part = PT_MAIN_PART + 1; part < function->part_count; part++) {
        if (function->parts[part].depth != 1 || function->parts[part].site == PT_NO_SITE)
            continue;
        const char *at = pt_source_at(&marks->source, pt_site_of(function, part, function->start));
        if (!at || !may_start_statement(&marks->source, at))
            continue;
        bool is_marker = false;
        PT_TRY(is_unreached_marker(marks, function, part, &is_marker));
        if (!is_marker)
            continue;
        pt_lexer lexer = assertion_from(marks, at);
        pt_token name = pt_next_token(&lexer);
        take_arguments(&lexer);
        PT_TRY(spare_use(marks, tokens, name, lexer.at, true));
    }
    return NULL;
}

/* After the bracket that opens a macro's rules: whether each starts with `unreachable!`. */
static bool has_only_unreached_rules(pt_lexer lexer) {
    do {
        if (!pt_take_sign(&lexer, "([{") || !pt_skip_brackets(&lexer) ||
            !pt_take_operator(&lexer, "=>") || !pt_take_sign(&lexer, "([{"))
            return false;
        pt_lexer body = lexer;
        pt_token token;
        do
            token = pt_next_token(&body);
        while (pt_is_sign(token, "{:") || pt_is_word(token, " std core "));
        if (!pt_is_word(token, UNREACHABLE) || !pt_skip_brackets(&lexer))
            return false;
        pt_take_sign(&lexer, ";");
    } while (!pt_take_sign(&lexer, ")]}"));
    return true;
}

/* rustc's mappings do not lead to macros, so only those that the file defines, once, are known. */
static pt_error *spare_own_rust_markers(pt_marks *marks, pt_paired_tokens *tokens) {
    enum { MARKER_LIMIT = 8 };
    const pt_source_text *source = &marks->source;
    const char *at = source->text.items;
    for (size_t count = 0;
         count < MARKER_LIMIT && (at = pt_source_find(source, at, "macro_rules! ")); at++) {
        pt_lexer lexer = assertion_from(marks, at + strlen("macro_rules! "));
        pt_token word = pt_next_token(&lexer);
        pt_string name = word.text;
        if (word.kind != PT_TOKEN_WORD || !pt_take_sign(&lexer, "([{") ||
            !has_only_unreached_rules(lexer))
            continue;
        count++;
        const char *head =
            pt_arena_format(&marks->arena, "macro_rules! %.*s ", PT_STRING_ARGS(name));
        const char *stem = pt_arena_string(&marks->arena, name);
        PT_TRY_ALLOC(head && stem);
        if (pt_source_find(source, source->text.items, head) == at &&
            !pt_source_find(source, at + 1, head))
            PT_TRY(spare_uses(marks, tokens, stem, head + strlen("macro_rules!"), true));
    }
    return NULL;
}

pt_error *pt_spare_assertions(pt_marks *marks) {
    PT_SCOPED(pt_vector_release) pt_paired_tokens tokens = {0};
    PT_TRY(spare_uses(marks, &tokens, "assert",
                      " assert assert_eq assert_ne assert_matches debug_assert debug_assert_eq "
                      "debug_assert_ne debug_assert_matches ",
                      false));
    PT_TRY(spare_uses(marks, &tokens, "unreachable", UNREACHABLE, true));
    if (pt_is_rust(marks))
        return spare_own_rust_markers(marks, &tokens);
    const pt_source_file *file = marks->file;
    for (const pt_function_group *group = file->groups; group < file->groups + file->group_count;
         group++)
        for (size_t i = 0; i < group->count; i++)
            if (i == 0 || group->functions[i]->shape_key != group->functions[i - 1]->shape_key)
                PT_TRY(spare_own_markers(marks, &tokens, group->functions[i]));
    return NULL;
}

/* The first of `globs` that matches a macro's name, or NULL. In Rust one may end with `!`. */
static const char *find_glob(const pt_words *globs, pt_token name, bool is_rust) {
    char text[256];
    if (name.kind != PT_TOKEN_WORD || name.text.size + sizeof "!" > sizeof text)
        return NULL;
    char *end = pt_mempcpy(text, name.text.data, name.text.size);
    for (size_t i = 0; i < globs->count; i++) {
        const char *suffix = is_rust && pt_ends_with(pt_string_of(globs->items[i]), "!") ? "!" : "";
        memcpy(end, suffix, strlen(suffix) + 1);
        if (pt_wildcard_matches(globs->items[i], text))
            return globs->items[i];
    }
    return NULL;
}

/* What belongs to a C macro's use beyond its arguments: a block, or `<< this << that`. */
static void take_tail(pt_lexer *lexer) {
    pt_lexer after = *lexer;
    if (pt_take_sign(&after, "{")) {
        if (pt_skip_brackets(&after))
            *lexer = after;
        return;
    }
    if (!pt_take_operator(&after, "<<"))
        return;
    for (pt_token token; (token = pt_next_token(&after)).kind != PT_TOKEN_END; *lexer = after)
        if (pt_is_sign(token, ";)]}") || (pt_is_sign(token, "([{") && !pt_skip_brackets(&after)))
            break;
}

/* The name that a directive defines, or a token of another kind. */
static pt_token defined_name(pt_token directive) {
    pt_token name = {.kind = PT_TOKEN_WORD};
    return pt_read_define(directive, &name.text, &(bool){0}, &(pt_string){0}) ? name
                                                                              : (pt_token){0};
}

static pt_error *exclude_uses(pt_marks *marks, const pt_words *globs, pt_lexer lexer) {
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        pt_token name = token;
        if (token.kind == PT_TOKEN_DIRECTIVE)
            name = defined_name(token);
        else if (lexer.is_rust && pt_is_word(token, " macro_rules ") && pt_take_sign(&lexer, "!"))
            name = pt_next_token(&lexer);
        const char *glob = find_glob(globs, name, lexer.is_rust);
        bool is_definition = name.text.data != token.text.data;
        if (!glob && is_definition && name.kind == PT_TOKEN_WORD && !lexer.is_rust)
            PT_TRY(exclude_uses(
                marks, globs,
                (pt_lexer){name.text.data + name.text.size, lexer.at, .is_in_directive = true}));
        if (!glob || (!is_definition && !take_arguments(&lexer) && lexer.is_rust))
            continue;
        if (lexer.is_rust && is_definition && pt_take_sign(&lexer, "([{"))
            pt_skip_brackets(&lexer);
        else if (!lexer.is_rust && !is_definition)
            take_tail(&lexer);
        const char *reason = pt_option_as_reason(marks, "exclude-macro", glob);
        PT_TRY_ALLOC(reason);
        PT_TRY(pt_exclude_text(marks, start_of_path(&marks->source, token.text.data), lexer.at,
                               PT_EXCLUDES_CODE, PT_LINE_EXCLUDED, reason));
    }
    return NULL;
}

/* A macro that another one uses has no text in the function. */
static pt_error *exclude_nested_uses(pt_marks *marks, const pt_coverage_function *function,
                                     const pt_words *globs) {
    for (uint32_t part = PT_MAIN_PART + 1; part < function->part_count; part++) {
        const pt_part *outer = &function->parts[part];
        for (uint32_t i = outer->first_region; i < outer[1].first_region; i++) {
            const pt_region *use = &function->regions[i];
            if (use->kind != PT_REGION_EXPANSION)
                continue;
            const pt_source_text *source;
            PT_TRY(find_text(marks, outer->file, &source));
            const char *name = source ? pt_source_at(source, use->start) : NULL;
            function->parts[use->expanded_part].is_excluded |=
                outer->is_excluded ||
                (name && find_glob(globs,
                                   pt_peek_token((pt_lexer){name, .end = source->text.items +
                                                                         source->text.count}),
                                   false));
        }
    }
    return NULL;
}

pt_error *pt_exclude_macros(pt_marks *marks, const pt_words *globs) {
    PT_TRY(exclude_uses(marks, globs, pt_lexer_from(marks, marks->source.text.items)));
    for (size_t i = 0; i < marks->file->function_count; i++)
        PT_TRY(exclude_nested_uses(marks, marks->file->functions[i], globs));
    return NULL;
}
