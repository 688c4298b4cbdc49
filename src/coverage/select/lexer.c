#include "coverage/select/lexer.h"

#include "base/escape.h"
#include "base/text.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_word_character(char c) {
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || is_digit(c) || c == '_' || c == '$' ||
           (uint8_t)c >= 0x80;
}

static inline bool take(pt_lexer *lexer, const char *text) {
    if (lexer->at == lexer->end || *lexer->at != *text)
        return false;
    pt_string rest = {lexer->at, (size_t)(lexer->end - lexer->at)};
    bool found = pt_consume_prefix(&rest, text);
    lexer->at = rest.data;
    return found;
}

static bool take_continuation(pt_lexer *lexer) {
    return !lexer->is_rust && (take(lexer, "\\\n") || take(lexer, "\\\r\n"));
}

static bool take_comment(pt_lexer *lexer) {
    if (take(lexer, "//")) {
        while (lexer->at < lexer->end && *lexer->at != '\n')
            lexer->at += !take_continuation(lexer);
        return true;
    }
    if (!take(lexer, "/*"))
        return false;
    for (size_t depth = 1; depth && lexer->at < lexer->end;) {
        if (take(lexer, "*/"))
            depth--;
        else if (lexer->is_rust && take(lexer, "/*"))
            depth++;
        else
            lexer->at++;
    }
    return true;
}

/* In C a quote ends with its line, which contains the harm of an apostrophe in `#if 0`. */
static void skip_quoted(pt_lexer *lexer) {
    char quote = *lexer->at++;
    while (lexer->at < lexer->end && (lexer->is_rust || *lexer->at != '\n')) {
        if (take_continuation(lexer))
            continue;
        char c = *lexer->at++;
        if (c == quote)
            return;
        lexer->at += c == '\\' && lexer->at < lexer->end;
    }
}

/* After a word: R"end(...)end" in C++, and r#"..."# in Rust. */
static bool take_raw_string(pt_lexer *lexer, pt_string word) {
    enum { DELIMITER_LIMIT = 255 };
    if (!pt_is_listed(lexer->is_rust ? " r br cr " : " R LR uR UR u8R ", word))
        return false;
    char closer[DELIMITER_LIMIT + 2] = {lexer->is_rust ? '"' : ')'};
    size_t size = 1;
    const char *at = lexer->at;
    if (!lexer->is_rust && *at++ != '"')
        return false;
    while (at < lexer->end && size <= DELIMITER_LIMIT && (lexer->is_rust ? *at == '#' : *at != '('))
        closer[size++] = *at++;
    if (at == lexer->end || *at++ != (lexer->is_rust ? '"' : '('))
        return false;
    if (!lexer->is_rust)
        closer[size++] = '"';
    const char *found = pt_memmem(at, (size_t)(lexer->end - at), closer, size);
    lexer->at = found ? found + size : lexer->end;
    return true;
}

static bool is_lifetime(const pt_lexer *lexer) {
    pt_string rest = {lexer->at + 1, (size_t)(lexer->end - lexer->at - 1)};
    if (!lexer->is_rust || !rest.size || rest.data[0] == '\\')
        return false;
    size_t length = pt_utf8_length(rest);
    return length >= rest.size || rest.data[length] != '\'';
}

static void skip_directive(pt_lexer *lexer) {
    while (lexer->at < lexer->end && *lexer->at != '\n') {
        if (*lexer->at == '"')
            skip_quoted(lexer);
        else if (!take_continuation(lexer) && !take_comment(lexer))
            lexer->at++;
    }
}

static pt_token_kind take_word(pt_lexer *lexer) {
    const char *start = lexer->at;
    bool may_have_separators = is_digit(*start) && !lexer->is_rust;
    while (lexer->at < lexer->end &&
           (is_word_character(*lexer->at) || (may_have_separators && *lexer->at == '\'')))
        lexer->at++;
    bool may_be_raw = lexer->at < lexer->end && (*lexer->at == '"' || *lexer->at == '#');
    return is_digit(*start) ||
                   (may_be_raw &&
                    take_raw_string(lexer, (pt_string){start, (size_t)(lexer->at - start)}))
               ? PT_TOKEN_LITERAL
               : PT_TOKEN_WORD;
}

pt_token pt_next_token(pt_lexer *lexer) {
    while (lexer->at < lexer->end) {
        if (pt_is_space(*lexer->at))
            lexer->at++;
        else if (!(*lexer->at == '/' && take_comment(lexer)) && !take_continuation(lexer) &&
                 !take(lexer, "\xef\xbb\xbf"))
            break;
    }
    const char *start = lexer->at;
    pt_token_kind kind = PT_TOKEN_SIGN;
    if (start == lexer->end) {
        kind = PT_TOKEN_END;
    } else if (is_word_character(*start)) {
        kind = take_word(lexer);
    } else if (*start == '"' || (*start == '\'' && !is_lifetime(lexer))) {
        kind = PT_TOKEN_LITERAL;
        skip_quoted(lexer);
    } else if (*start == '#' && !lexer->is_rust && !lexer->is_in_directive) {
        kind = PT_TOKEN_DIRECTIVE;
        skip_directive(lexer);
    } else {
        lexer->at++;
    }
    return (pt_token){kind, {start, (size_t)(lexer->at - start)}};
}

bool pt_is_word(pt_token token, const char *words) {
    return token.kind == PT_TOKEN_WORD && pt_is_listed(words, token.text);
}

bool pt_take_sign(pt_lexer *lexer, const char *signs) {
    pt_lexer after = *lexer;
    if (!pt_is_sign(pt_next_token(&after), signs))
        return false;
    *lexer = after;
    return true;
}

bool pt_take_operator(pt_lexer *lexer, const char *signs) {
    pt_lexer after = *lexer;
    after.at = pt_peek_token(after).text.data;
    if (!take(&after, signs))
        return false;
    *lexer = after;
    return true;
}

bool pt_skip_brackets(pt_lexer *lexer) {
    for (size_t depth = 1; depth;) {
        pt_token token = pt_next_token(lexer);
        if (token.kind == PT_TOKEN_END)
            return false;
        depth += pt_is_sign(token, "([{");
        depth -= pt_is_sign(token, ")]}");
    }
    return true;
}

pt_turn pt_turn_of(pt_token token) {
    if (token.kind != PT_TOKEN_DIRECTIVE)
        return PT_NO_CONDITION;
    pt_token word = pt_peek_token(pt_lexer_in_directive(token));
    if (pt_is_word(word, " if ifdef ifndef "))
        return PT_CONDITION_OPENS;
    if (pt_is_word(word, " else elif elifdef elifndef "))
        return PT_CONDITION_TURNS;
    return pt_is_word(word, " endif ") ? PT_CONDITION_ENDS : PT_NO_CONDITION;
}

bool pt_is_in_capitals(pt_string word) {
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] >= 'a' && word.data[i] <= 'z')
            return false;
    return true;
}

bool pt_read_define(pt_token directive, pt_string *name, bool *has_parameters, pt_string *body) {
    pt_lexer lexer = pt_lexer_in_directive(directive);
    if (!pt_is_word(pt_next_token(&lexer), " define ") ||
        pt_peek_token(lexer).kind != PT_TOKEN_WORD)
        return false;
    *name = pt_next_token(&lexer).text;
    if ((*has_parameters = take(&lexer, "(")))
        pt_skip_brackets(&lexer);
    const char *start = pt_peek_token(lexer).text.data;
    *body = (pt_string){start, (size_t)(lexer.end - start)};
    return true;
}

/* An item ends with a block or a semicolon, and a field or match arm also with a comma. */
pt_string pt_skip_rust_item(pt_lexer *lexer) {
    pt_string module = {0};
    bool is_item = false, ends_with_semicolon = false;
    for (pt_lexer after = *lexer;; *lexer = after) {
        pt_token token = pt_next_token(&after);
        if (token.kind == PT_TOKEN_END || pt_is_sign(token, ")]}"))
            return module;
        is_item |= pt_is_word(token, " fn impl mod struct enum trait type use static const let ");
        ends_with_semicolon |= pt_is_word(token, " let use ");
        if (pt_is_word(token, " mod ")) {
            pt_token name = pt_next_token(&after);
            module = pt_is_sign(pt_peek_token(after), ";") ? name.text : (pt_string){0};
        }
        if (pt_is_sign(token, "([{"))
            pt_skip_brackets(&after);
        if (pt_is_sign(token, is_item ? ";" : ";,") ||
            (pt_is_sign(token, "{") && !ends_with_semicolon &&
             !pt_is_word(pt_peek_token(after), " else "))) {
            *lexer = after;
            return module;
        }
    }
}
