/*
 * A function can be built without all of its text. Clang marks what a condition leaves out, but
 * neither compiler marks a generic lambda that nothing instantiates or an argument that a macro
 * drops, and rustc does not mark what cfg removes. Such a stretch was compiled if it has code of
 * its own in the mapping.
 */
#include "coverage/outline/definitions.h"

static bool has_sign(pt_lexer text, const char *signs) {
    for (pt_token token; (token = pt_next_token(&text)).kind != PT_TOKEN_END;)
        if (pt_is_sign(token, signs))
            return true;
    return false;
}

/* Declarations and fields have no regions even where they are compiled. */
static bool may_run(pt_lexer statement) {
    while (pt_take_sign(&statement, "#") && pt_take_sign(&statement, "["))
        pt_skip_brackets(&statement);
    if (pt_is_word(pt_peek_token(statement),
                   " pub use const static struct enum union type extern macro_rules "))
        return false;
    for (pt_token token; (token = pt_next_token(&statement)).kind != PT_TOKEN_END;)
        if (pt_is_sign(token, "=!(") || pt_is_word(token, " return break continue "))
            return true;
    return false;
}

static bool is_static_with_closure(pt_lexer item) {
    bool is_static = false;
    for (pt_token token, before = {0}; (token = pt_next_token(&item)).kind != PT_TOKEN_END;
         before = token) {
        if (!is_static && pt_is_word(token, " fn impl mod trait macro_rules "))
            break;
        is_static |= pt_is_word(token, " static const ");
        if (is_static && pt_is_sign(token, "|") &&
            (pt_is_sign(before, "(,=") || pt_is_word(before, " move ")))
            return true;
    }
    return false;
}

pt_stretch_kind pt_kind_of_cfg_item(pt_string item, bool is_in_function) {
    pt_lexer lexer = pt_lexer_on(item, true);
    return is_static_with_closure(lexer) || (is_in_function && may_run(lexer)) ? PT_STRETCH_OF_LINES
                                                                               : PT_NO_STRETCH;
}

/* After the `[` of the captures. */
static bool take_generic_lambda(pt_lexer *lexer, pt_token *body) {
    if (!pt_skip_brackets(lexer) || !pt_is_sign(pt_peek_token(*lexer), "(<"))
        return false;
    bool is_generic = pt_is_sign(pt_peek_token(*lexer), "<");
    size_t depth = 0;
    while ((*body = pt_next_token(lexer)).kind != PT_TOKEN_END && !pt_is_sign(*body, ";")) {
        if (!depth && pt_is_sign(*body, "{"))
            return is_generic && pt_skip_brackets(lexer);
        if (!depth && pt_is_sign(*body, ")}"))
            break;
        is_generic |= depth == 1 && pt_is_word(*body, " auto ");
        depth = depth + pt_is_sign(*body, "(") - pt_is_sign(*body, ")");
    }
    return false;
}

pt_stretch pt_stretch_from(pt_token first, pt_token before, pt_lexer after) {
    pt_token open = pt_peek_token(after);
    if (after.is_rust) {
        bool starts_statement = pt_is_sign(before, ";{}") || pt_is_word(before, " macro_rules ");
        if (first.kind != PT_TOKEN_WORD || !starts_statement || !pt_take_sign(&after, "!"))
            return (pt_stretch){0};
        open = pt_next_token(&after);
        pt_lexer inside = after;
        if (!pt_is_sign(open, "({") || !pt_skip_brackets(&after))
            return (pt_stretch){0};
        inside.end = after.at;
        bool has_statements = has_sign(inside, ";") && may_run(inside);
        return (pt_stretch){has_statements ? PT_STRETCH_OF_LINES : PT_NO_STRETCH,
                            .text = pt_text_up_to(first, &after)};
    }
    if (pt_is_sign(first, "[") &&
        (pt_is_sign(before, "(,={;}?:") || pt_is_word(before, " return ")) &&
        take_generic_lambda(&after, &open))
        return (pt_stretch){PT_STRETCH_OF_LAMBDA, .text = pt_text_up_to(open, &after)};
    if (first.kind != PT_TOKEN_WORD || !pt_is_sign(open, "(") ||
        !(pt_is_in_capitals(first.text) || pt_is_word(first, " assert ")) ||
        !pt_take_sign(&after, "(") || !pt_skip_brackets(&after))
        return (pt_stretch){0};
    pt_string use = pt_text_up_to(first, &after);
    return (pt_stretch){has_sign(pt_lexer_on(use, false), ";") ? PT_STRETCH_OF_ARGUMENTS
                                                               : PT_NO_STRETCH,
                        .text = use};
}
