#include "coverage/select/definitions.h"

#include "coverage/select/scan.h"

/* What one declaration of C or C++ has shown so far. */
typedef struct {
    bool has_parameters, has_value, has_captures;
    pt_token before;
} declaration;

/* Where the next function's body starts, or NULL. Classes and namespaces are looked into. */
static const char *next_c_body(pt_lexer *lexer) {
    declaration seen = {0};
    for (pt_token token; (token = pt_next_token(lexer)).kind != PT_TOKEN_END; seen.before = token) {
        bool is_lambda = seen.has_value && pt_is_sign(seen.before, "[(") && seen.has_captures;
        seen.has_captures |= pt_is_sign(token, "[") && pt_is_sign(seen.before, "=");
        /* An old-style definition declares its parameters before the brace. */
        if (pt_is_sign(token, "{") &&
            (is_lambda || (seen.has_parameters && !seen.has_value) || pt_is_sign(seen.before, ";")))
            return token.text.data;
        if (pt_is_sign(token, "([") || (pt_is_sign(token, "{") && seen.has_value)) {
            pt_skip_brackets(lexer);
            seen.has_parameters |=
                pt_is_sign(token, "(") &&
                !pt_is_word(seen.before, " __attribute__ __declspec alignas _Alignas decltype ");
        } else if (pt_is_word(token, " operator ")) {
            while (pt_take_sign(lexer, "=<>!+-*/%^&|"))
                continue;
        } else if (pt_is_sign(token, ";{}") ||
                   pt_is_word(token, " namespace class struct union enum extern ")) {
            seen = (declaration){0};
        } else if (pt_is_sign(token, "=>")) {
            seen.has_value = pt_is_sign(token, "="); /* > ends a template's default arguments */
        }
    }
    return NULL;
}

static const char *next_rust_body(pt_lexer *lexer) {
    bool is_in_head = false;
    for (pt_token token; (token = pt_next_token(lexer)).kind != PT_TOKEN_END;) {
        if (is_in_head && pt_is_sign(token, "{"))
            return token.text.data;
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

bool pt_has_counted_function(const pt_marks *marks) {
    pt_lexer lexer = pt_lexer_from(marks, marks->source.text.items);
    for (const char *body; (body = lexer.is_rust ? next_rust_body(&lexer) : next_c_body(&lexer));) {
        if (!(marks->flags[pt_source_position(&marks->source, body).line] & PT_LINE_EXCLUDED))
            return true;
        pt_skip_brackets(&lexer);
    }
    return false;
}

pt_error *pt_defines_functions(const char *path, const pt_rules *rules, bool *defines) {
    pt_source_file file = {.path = path, .local_path = path};
    PT_SCOPED(pt_marks_free) pt_marks marks = {.file = &file};
    PT_TRY(pt_source_read(&marks.source, &file));
    file.last_line = marks.source.line_count;
    PT_TRY_ALLOC(marks.flags = PT_ARENA_NEW(&marks.arena, uint8_t, (size_t)file.last_line + 1));
    PT_TRY(pt_apply_text_rules(rules, &marks));
    *defines = pt_has_counted_function(&marks);
    return NULL;
}
