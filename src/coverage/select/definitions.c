#include "coverage/select/definitions.h"

#include "base/text.h"
#include "coverage/select/scan.h"

#include <ctype.h>

/* Where the preprocessor's conditions stand. Depths count from 1, and 0 is none. */
typedef struct {
    unsigned depth;
    unsigned optional_from; /* the outermost one that is no include guard */
    unsigned dead_from;     /* the outermost `#if 0` */
} conditions;

/* `test` is after the `if` or `ifndef`. A guard defines the name whose absence it tests. */
static bool is_include_guard(pt_lexer test, bool is_negated, pt_token next) {
    if (next.kind != PT_TOKEN_DIRECTIVE ||
        !(is_negated ||
          (pt_take_sign(&test, "!") && pt_is_word(pt_next_token(&test), " defined "))))
        return false;
    pt_take_sign(&test, "(");
    pt_lexer definition = pt_lexer_in_directive(next);
    return pt_is_word(pt_next_token(&definition), " define ") &&
           pt_string_equal(pt_next_token(&definition).text, pt_next_token(&test).text);
}

static void follow_directive(conditions *state, pt_token directive, pt_lexer after) {
    pt_lexer rest = pt_lexer_in_directive(directive);
    pt_token word = pt_next_token(&rest);
    if (pt_is_word(word, " if ifdef ifndef ")) {
        state->depth++;
        if (!state->optional_from &&
            !is_include_guard(rest, pt_is_word(word, " ifndef "), pt_peek_token(after)))
            state->optional_from = state->depth;
        if (!state->dead_from && pt_string_equal(pt_next_token(&rest).text, pt_string_of("0")) &&
            pt_next_token(&rest).kind == PT_TOKEN_END)
            state->dead_from = state->depth;
    } else if (state->depth && pt_is_word(word, " else elif elifdef elifndef endif ")) {
        state->dead_from = state->dead_from == state->depth ? 0 : state->dead_from;
        if (!pt_is_word(word, " endif "))
            return;
        state->optional_from = state->optional_from == state->depth ? 0 : state->optional_from;
        state->depth--;
    }
}

/* What one declaration of C or C++ has shown so far. */
typedef struct {
    bool has_parameters, has_value, has_captures, is_constexpr, is_consteval;
    bool is_named_like_macro;
    size_t words_needed; /* before a bracket can hold parameters: `struct a *f(` needs two */
    pt_token before;
} declaration;

static void skip_template_arguments(pt_lexer *lexer) {
    for (size_t depth = 1; depth;) {
        pt_token token = pt_peek_token(*lexer);
        if (token.kind == PT_TOKEN_END || token.kind == PT_TOKEN_DIRECTIVE ||
            pt_is_sign(token, ";{}"))
            return;
        pt_next_token(lexer);
        if (pt_is_sign(token, "(["))
            pt_skip_brackets(lexer);
        depth = depth + pt_is_sign(token, "<") - pt_is_sign(token, ">");
    }
}

static bool has_small_letter(pt_string word) {
    for (size_t i = 0; i < word.size; i++)
        if (islower((uint8_t)word.data[i]))
            return true;
    return false;
}

static void read_word(declaration *seen, pt_token word, pt_lexer *lexer) {
    if (pt_is_word(word, " namespace "))
        *seen = (declaration){.words_needed = SIZE_MAX};
    else if (pt_is_word(word, " class struct union enum "))
        *seen = (declaration){.words_needed = 2};
    else if (pt_is_word(word, " extern "))
        *seen = (declaration){0};
    else if (seen->words_needed)
        seen->words_needed--;
    seen->is_constexpr |= pt_is_word(word, " constexpr ") || pt_ends_with(word.text, "CONSTEXPR");
    seen->is_consteval |= pt_is_word(word, " consteval ") || pt_ends_with(word.text, "CONSTEVAL");
    if (pt_is_word(word, " operator "))
        while (pt_take_sign(lexer, "=<>!+-*/%^&|"))
            continue;
    else if (!seen->has_value && pt_take_sign(lexer, "<"))
        skip_template_arguments(lexer);
}

/* Takes any token but the brace that opens a body. */
static void read_token(declaration *seen, pt_token token, pt_lexer *lexer) {
    seen->has_captures |= pt_is_sign(token, "[") && pt_is_sign(seen->before, "=");
    if (token.kind == PT_TOKEN_WORD) {
        read_word(seen, token, lexer);
    } else if (pt_is_sign(token, "([") || (pt_is_sign(token, "{") && seen->has_value)) {
        pt_skip_brackets(lexer);
        if (pt_is_sign(token, "(") && !seen->has_parameters && !seen->words_needed &&
            !pt_is_word(seen->before,
                        " __attribute__ __declspec alignas _Alignas decltype requires ")) {
            seen->has_parameters = true;
            seen->is_named_like_macro = !has_small_letter(seen->before.text);
        }
    } else if (pt_is_sign(token, ";{}")) {
        *seen = (declaration){0};
    } else if (pt_is_sign(token, "=")) {
        seen->has_value = true;
    }
    seen->before = token;
}

/* Finds the next body and moves past it. Classes and namespaces are looked into. */
static const char *next_c_body(pt_lexer *lexer, conditions *state, bool *is_optional) {
    declaration seen = {0};
    for (pt_token token; (token = pt_next_token(lexer)).kind != PT_TOKEN_END;) {
        if (token.kind == PT_TOKEN_DIRECTIVE)
            follow_directive(state, token, *lexer);
        if (token.kind == PT_TOKEN_DIRECTIVE || state->dead_from)
            continue;
        bool is_lambda = seen.has_value && seen.has_captures && pt_is_sign(seen.before, "[(");
        /* An old-style definition declares its parameters before the brace. */
        if (!pt_is_sign(token, "{") || !(is_lambda || (seen.has_parameters && !seen.has_value) ||
                                         pt_is_sign(seen.before, ";"))) {
            read_token(&seen, token, lexer);
            continue;
        }
        pt_skip_brackets(lexer);
        pt_token after = pt_peek_token(*lexer);
        /* A member's initialiser, or the data that a macro declares. */
        if (!is_lambda &&
            (pt_is_sign(after, ",{") || (pt_is_sign(after, ";") && seen.is_named_like_macro)))
            continue;
        *is_optional = state->optional_from || seen.is_constexpr || is_lambda;
        if (!seen.is_consteval)
            return token.text.data;
        seen = (declaration){0};
    }
    return NULL;
}

static const char *next_rust_body(pt_lexer *lexer) {
    bool is_in_head = false;
    for (pt_token token; (token = pt_next_token(lexer)).kind != PT_TOKEN_END;) {
        if (is_in_head && pt_is_sign(token, "{")) {
            pt_skip_brackets(lexer);
            return token.text.data;
        }
        if (pt_is_word(token, " macro_rules ") && pt_take_sign(lexer, "!")) {
            pt_next_token(lexer);
            pt_next_token(lexer);
            pt_skip_brackets(lexer);
        } else if (is_in_head && pt_is_sign(token, "([")) {
            pt_skip_brackets(lexer);
        }
        is_in_head = (is_in_head && !pt_is_sign(token, ";")) ||
                     (pt_is_word(token, " fn ") && pt_peek_token(*lexer).kind == PT_TOKEN_WORD);
    }
    return NULL;
}

pt_error *pt_list_definitions(const pt_marks *marks, pt_definitions *found) {
    const pt_source_text *source = &marks->source;
    pt_lexer lexer = pt_lexer_from(marks, source->text.items);
    conditions state = {0};
    bool is_optional =
        true; /* rustc maps even unused functions, unless cfg or a macro drops them */
    for (const char *body; (body = lexer.is_rust ? next_rust_body(&lexer)
                                                 : next_c_body(&lexer, &state, &is_optional));) {
        pt_line_range lines = {pt_source_position(source, body).line,
                               pt_source_position(source, lexer.at - 1).line};
        if (!(marks->flags[lines.first] & PT_LINE_EXCLUDED))
            PT_TRY_ALLOC(PT_PUSH(found, (pt_definition){lines, is_optional}));
    }
    return NULL;
}

pt_error *pt_read_definitions(const char *path, const pt_rules *rules, pt_definitions *found) {
    pt_source_file file = {.path = path, .local_path = path};
    PT_SCOPED(pt_marks_free) pt_marks marks = {.file = &file};
    PT_TRY(pt_source_read(&marks.source, &file));
    file.last_line = marks.source.line_count;
    PT_TRY_ALLOC(marks.flags = PT_ARENA_NEW(&marks.arena, uint8_t, (size_t)file.last_line + 1));
    pt_rules quiet = *rules;
    quiet.messenger = NULL;
    PT_TRY(pt_apply_text_rules(&quiet, &marks));
    return pt_list_definitions(&marks, found);
}

pt_error *pt_defines_functions(const char *path, const pt_rules *rules, bool *defines) {
    PT_SCOPED(pt_vector_release) pt_definitions found = {0};
    PT_TRY(pt_read_definitions(path, rules, &found));
    *defines = found.count;
    return NULL;
}
