#include "coverage/outline/definitions.h"

#include "base/text.h"

static bool is_if_zero(pt_token directive) {
    pt_lexer rest = pt_lexer_in_directive(directive);
    return pt_is_word(pt_next_token(&rest), " if ") &&
           pt_string_equal(pt_next_token(&rest).text, pt_string_of("0")) &&
           pt_next_token(&rest).kind == PT_TOKEN_END;
}

pt_token pt_next_live_token(pt_lexer *lexer) {
    pt_token token = pt_next_token(lexer);
    if (token.kind != PT_TOKEN_DIRECTIVE || !is_if_zero(token))
        return token;
    size_t depth = 0;
    for (pt_lexer after = *lexer; after.at < after.end; *lexer = after) {
        pt_turn turn = pt_turn_of(pt_next_token(&after));
        if (!depth && turn >= PT_CONDITION_TURNS)
            break;
        depth = depth + (turn == PT_CONDITION_OPENS) - (turn == PT_CONDITION_ENDS);
    }
    return token;
}

/* After its opening brace. Each side of an #if may open a brace of which one closes both. */
static void skip_c_body(pt_lexer *lexer) {
    enum { NESTING_LIMIT = 64 };
    size_t depth_at_if[NESTING_LIMIT + 1] = {0}, nesting = 0, depth = 1;
    for (pt_token token; (token = pt_next_live_token(lexer)).kind != PT_TOKEN_END;) {
        pt_turn turn = pt_turn_of(token);
        if (turn == PT_CONDITION_OPENS && ++nesting <= NESTING_LIMIT)
            depth_at_if[nesting] = depth;
        if (turn == PT_CONDITION_TURNS && nesting <= NESTING_LIMIT)
            depth = depth_at_if[nesting];
        nesting -= nesting && turn == PT_CONDITION_ENDS;
        depth += pt_is_sign(token, "{");
        if (pt_is_sign(token, "}") && (!depth || !--depth))
            return;
    }
}

/* What one declaration of C or C++ has shown so far. */
typedef struct {
    bool has_parameters, has_value, has_captures;
    bool is_unmapped; /* by the author's wish, or because it runs only in the compiler */
    pt_string name;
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

static void read_word(declaration *seen, pt_token word, pt_lexer *lexer) {
    if (pt_is_word(word, " namespace "))
        *seen = (declaration){.words_needed = SIZE_MAX};
    else if (pt_is_word(word, " class struct union enum "))
        *seen = (declaration){.words_needed = 2};
    else if (pt_is_word(word, " extern "))
        *seen = (declaration){0};
    else if (seen->words_needed)
        seen->words_needed--;
    seen->is_unmapped |= pt_is_word(word, " consteval ") || pt_ends_with(word.text, "CONSTEVAL");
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
        seen->is_unmapped |=
            (pt_is_sign(token, "[") || pt_is_word(seen->before, " __attribute__ ")) &&
            pt_contains(pt_text_up_to(token, lexer),
                        pt_string_of("no_profile_instrument_function"));
        if (pt_is_sign(token, "(") && !seen->has_parameters && !seen->words_needed &&
            !pt_is_word(seen->before,
                        " __attribute__ __declspec alignas _Alignas decltype requires ")) {
            seen->has_parameters = true;
            seen->name = seen->before.text;
        }
    } else if (pt_is_sign(token, ";{}")) {
        *seen = (declaration){0};
    } else if (pt_is_sign(token, "=")) {
        seen->has_value = true;
        seen->name = seen->has_parameters ? seen->name : seen->before.text;
    }
    seen->before = token;
}

static bool next_c_definition(pt_lexer *lexer, pt_definition *found) {
    declaration seen = {0};
    for (pt_token token; (token = pt_next_live_token(lexer)).kind != PT_TOKEN_END;) {
        if (token.kind == PT_TOKEN_DIRECTIVE)
            continue;
        bool is_lambda = seen.has_value && seen.has_captures && pt_is_sign(seen.before, "[(");
        /* An old-style definition declares its parameters before the brace. */
        if (!pt_is_sign(token, "{") || !(is_lambda || (seen.has_parameters && !seen.has_value) ||
                                         pt_is_sign(seen.before, ";"))) {
            read_token(&seen, token, lexer);
            continue;
        }
        skip_c_body(lexer);
        pt_token after = pt_peek_token(*lexer);
        /* A member's initialiser, or the data that a macro declares. */
        if (!is_lambda && (pt_is_sign(after, ",{") || (pt_is_sign(after, ";") && seen.name.size &&
                                                       pt_is_in_capitals(seen.name))))
            continue;
        *found = (pt_definition){seen.name, pt_text_up_to(token, lexer),
                                 .is_excluded = seen.is_unmapped};
        return true;
    }
    return false;
}

bool pt_take_macro_rules(pt_lexer *lexer, pt_macro *found) {
    pt_lexer after = *lexer;
    if (!pt_take_sign(&after, "!"))
        return false;
    pt_token name = pt_next_token(&after), open = pt_next_token(&after);
    if (name.kind != PT_TOKEN_WORD || !pt_is_sign(open, "([{"))
        return false;
    pt_skip_brackets(&after);
    *lexer = after;
    *found = (pt_macro){name.text, pt_text_up_to(open, lexer), .has_parameters = true};
    return true;
}

/* After a `#`: moves past an attribute, and past what it is about if its author wants no coverage.
 */
static void skip_rust_attribute(pt_lexer *lexer) {
    bool is_inner = pt_take_sign(lexer, "!");
    pt_token open = pt_peek_token(*lexer);
    if (!pt_take_sign(lexer, "["))
        return;
    pt_skip_brackets(lexer);
    pt_string text = pt_text_up_to(open, lexer);
    if (!pt_contains(text, pt_string_of("coverage(off)")))
        return;
    if (is_inner)
        pt_skip_brackets(lexer); /* to the end of the module or file */
    else
        pt_skip_rust_item(lexer);
}

static bool next_rust_definition(pt_lexer *lexer, pt_definition *found) {
    pt_string name = {0}; /* while in a function's head */
    for (pt_token token; (token = pt_next_token(lexer)).kind != PT_TOKEN_END;) {
        if (name.size && pt_is_sign(token, "([{"))
            pt_skip_brackets(lexer);
        if (name.size && pt_is_sign(token, "{")) {
            *found = (pt_definition){name, .body = pt_text_up_to(token, lexer)};
            return true;
        }
        if (pt_is_sign(token, ";"))
            name.size = 0;
        else if (pt_is_sign(token, "#"))
            skip_rust_attribute(lexer);
        else if (pt_is_word(token, " macro_rules "))
            pt_take_macro_rules(lexer, &(pt_macro){0});
        else if (pt_is_word(token, " fn ") && pt_peek_token(*lexer).kind == PT_TOKEN_WORD)
            name = pt_next_token(lexer).text;
    }
    return false;
}

bool pt_next_definition(pt_lexer *lexer, pt_definition *found) {
    return lexer->is_rust ? next_rust_definition(lexer, found) : next_c_definition(lexer, found);
}
