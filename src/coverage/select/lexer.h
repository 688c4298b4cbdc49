/* Just enough of C, C++ and Rust to tell code from comments and strings, and to match brackets. */
#ifndef PT_COVERAGE_SELECT_LEXER_H
#define PT_COVERAGE_SELECT_LEXER_H

#include "coverage/language.h"

typedef enum {
    PT_TOKEN_END,
    PT_TOKEN_WORD,
    PT_TOKEN_LITERAL,
    PT_TOKEN_SIGN,      /* one character */
    PT_TOKEN_DIRECTIVE, /* all of it, with its continued lines */
} pt_token_kind;

typedef struct {
    pt_token_kind kind;
    pt_string text;
} pt_token;

/* A copy remembers the place. */
typedef struct {
    const char *at, *end;
    bool is_rust;
    bool is_in_directive; /* where a `#` is a sign */
} pt_lexer;

static inline pt_lexer pt_lexer_on(pt_string text, bool is_rust) {
    const char *start = text.size ? text.data : "";
    return (pt_lexer){start, start + text.size, .is_rust = is_rust};
}

static inline pt_lexer pt_lexer_in_macro(pt_string body, bool is_rust) {
    pt_lexer lexer = pt_lexer_on(body, is_rust);
    lexer.is_in_directive = true;
    return lexer;
}

/* On what follows a directive's `#`. */
static inline pt_lexer pt_lexer_in_directive(pt_token directive) {
    return pt_lexer_in_macro((pt_string){directive.text.data + 1, directive.text.size - 1}, false);
}

/* From the start of a token to where the lexer stands. */
static inline pt_string pt_text_up_to(pt_token first, const pt_lexer *lexer) {
    return (pt_string){first.text.data, (size_t)(lexer->at - first.text.data)};
}

pt_token pt_next_token(pt_lexer *lexer);

static inline pt_token pt_peek_token(pt_lexer lexer) { return pt_next_token(&lexer); }

/* Whether the token is one of the characters of `signs`. */
static inline bool pt_is_sign(pt_token token, const char *signs) {
    return token.kind == PT_TOKEN_SIGN && token.text.data[0] && strchr(signs, token.text.data[0]);
}

/* Whether the token is one of `words`, which stand between spaces: " break return ". */
bool pt_is_word(pt_token token, const char *words);

/* Moves past the next token if it is one of `signs`. */
bool pt_take_sign(pt_lexer *lexer, const char *signs);

/* Moves past signs that stand together, such as "::", if they come next. */
bool pt_take_operator(pt_lexer *lexer, const char *signs);

/* After an opening bracket of any kind, moves past its partner. False if it has none. */
bool pt_skip_brackets(pt_lexer *lexer);

typedef enum { PT_NO_CONDITION, PT_CONDITION_OPENS, PT_CONDITION_TURNS, PT_CONDITION_ENDS } pt_turn;

/* What a token does to the preprocessor's conditions. #else and #elif turn one. */
pt_turn pt_turn_of(pt_token token);

/* As the name of a macro usually is. */
bool pt_is_in_capitals(pt_string word);

/* Whether a directive is a #define. If so, gives its parts; the body is without the parameters. */
bool pt_read_define(pt_token directive, pt_string *name, bool *has_parameters, pt_string *body);

/* Moves past a Rust item, statement, field or match arm. For `mod NAME;`, gives the name. */
pt_string pt_skip_rust_item(pt_lexer *lexer);

#endif
