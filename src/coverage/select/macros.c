/* Finds the uses of macros in the text, since Rust's mappings and system macros do not show them.
 */
#include "coverage/select/scan.h"

#include "base/pattern.h"
#include "base/text.h"

#include <ctype.h>

bool pt_take_arguments(pt_lexer *lexer) {
    pt_lexer after = *lexer;
    bool found = lexer->is_rust ? pt_take_sign(&after, "!") && pt_take_sign(&after, "([{")
                                : pt_take_sign(&after, "(");
    if (!found || !pt_skip_brackets(&after))
        return false;
    *lexer = after;
    return true;
}

const char *pt_start_of_path(const pt_source_text *source, const char *name) {
    while (name > source->text.items && (isalnum((uint8_t)name[-1]) || strchr("_:", name[-1])))
        name--;
    return name;
}

pt_error *pt_find_macro_text(const pt_marks *marks, pt_source_file *file,
                             const pt_source_text **source) {
    *source = &marks->source;
    pt_error *error = file == marks->file ? NULL : pt_source_cached(file, source);
    if (error && error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error_free(error);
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
        if (!glob || (!is_definition && !pt_take_arguments(&lexer) && lexer.is_rust))
            continue;
        if (lexer.is_rust && is_definition && pt_take_sign(&lexer, "([{"))
            pt_skip_brackets(&lexer);
        else if (!lexer.is_rust && !is_definition)
            take_tail(&lexer);
        const char *reason = pt_option_as_reason(marks, "exclude-macro", glob);
        PT_TRY_ALLOC(reason);
        PT_TRY(pt_exclude_text(marks, pt_start_of_path(&marks->source, token.text.data), lexer.at,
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
            PT_TRY(pt_find_macro_text(marks, outer->file, &source));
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
