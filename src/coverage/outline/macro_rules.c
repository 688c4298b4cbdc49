/*
 * Which rule of a Rust macro a use takes. Without a parser, a fragment such as an expression is any
 * run of token trees that has no separator and no two operands in a row.
 */
#include "coverage/outline/definitions.h"

#include "base/text.h"

/* Matching backtracks, so it gives up after so many steps, or at this depth. */
enum { STEP_LIMIT = 1 << 16, DEPTH_LIMIT = 512 };

/* What is left of a pattern: the rest of a repetition's round, and then of what is around it. */
typedef struct pattern {
    pt_lexer rest;
    const struct pattern *then;
    bool is_round;
    pt_lexer round; /* of a repetition */
    pt_token separator;
    bool repeats;
    const char *round_start; /* in the arguments */
} pattern;

typedef struct {
    size_t steps, depth;
    bool gave_up;
} effort;

/* After an opening bracket: moves past its partner, and gives what is between them. */
static pt_lexer take_inside(pt_lexer *lexer) {
    pt_lexer inside = *lexer;
    bool is_closed = pt_skip_brackets(lexer);
    inside.end = lexer->at - is_closed;
    return inside;
}

static bool match(effort *spent, pattern left, pt_lexer arguments);

static bool is_separator(pt_token token, pt_lexer after) {
    return pt_is_sign(token, ",;@") ||
           (pt_is_sign(token, "=") && after.at < after.end && *after.at == '>');
}

static bool match_fragment(effort *spent, pattern left, pt_token kind, pt_lexer arguments) {
    bool is_one_tree = pt_is_word(kind, " tt ident block ");
    bool is_item = pt_is_word(kind, " item stmt ");
    if (pt_is_word(kind, " vis ") && !pt_is_word(pt_peek_token(arguments), " pub "))
        return match(spent, left, arguments);
    size_t angles = 0;
    bool follows_operand = false, is_in_bars = false;
    for (pt_token token, before = {0}; (token = pt_next_token(&arguments)).kind != PT_TOKEN_END;
         before = token) {
        bool is_operand =
            token.kind != PT_TOKEN_SIGN && !pt_is_sign(before, "'") &&
            !pt_is_word(token, " as async const dyn else fn for if impl in let loop match move mut "
                               "ref return unsafe while b r c ");
        if ((pt_is_word(kind, " ident ") && token.kind != PT_TOKEN_WORD) ||
            (pt_is_word(kind, " block ") && !pt_is_sign(token, "{")) ||
            (pt_is_word(kind, " literal ") && token.kind != PT_TOKEN_LITERAL &&
             !pt_is_sign(token, "-.") && !pt_is_word(token, " true false b c ")) ||
            (!is_one_tree && !is_item &&
             ((is_operand && follows_operand) ||
              (!angles && !is_in_bars && is_separator(token, arguments)))))
            return false;
        follows_operand = is_operand;
        angles +=
            pt_is_sign(token, "<") && (!pt_is_word(kind, " expr ") || pt_is_sign(before, ":"));
        angles -= angles && pt_is_sign(token, ">");
        is_in_bars = pt_is_sign(token, "|") ? !is_in_bars && (before.kind == PT_TOKEN_END ||
                                                              pt_is_word(before, " move "))
                                            : is_in_bars;
        if (pt_is_sign(token, "([{"))
            pt_skip_brackets(&arguments);
        if (match(spent, left, arguments))
            return true;
        if (is_one_tree || spent->gave_up)
            break;
    }
    return false;
}

static bool match_round(effort *spent, pattern repetition, pt_lexer arguments) {
    repetition.rest = repetition.round;
    repetition.round_start = arguments.at;
    return match(spent, repetition, arguments);
}

/* After `$(`. */
static bool match_repetition(effort *spent, pattern left, pt_lexer arguments) {
    pattern repetition = {.round = take_inside(&left.rest), .then = &left, .is_round = true};
    pt_token sign = pt_next_token(&left.rest);
    if (!pt_is_sign(sign, "*+?") || pt_is_sign(pt_peek_token(left.rest), "*+")) {
        repetition.separator = sign;
        sign = pt_next_token(&left.rest);
    }
    repetition.repeats = !pt_is_sign(sign, "?");
    return match_round(spent, repetition, arguments) ||
           (!pt_is_sign(sign, "+") && match(spent, left, arguments));
}

static bool match_end(effort *spent, pattern left, pt_lexer arguments) {
    if (!left.is_round)
        return pt_peek_token(arguments).kind == PT_TOKEN_END;
    pt_lexer next = arguments;
    bool may_repeat = left.repeats && arguments.at != left.round_start &&
                      (!left.separator.text.size ||
                       pt_string_equal(pt_next_token(&next).text, left.separator.text));
    return (may_repeat && match_round(spent, left, next)) || match(spent, *left.then, arguments);
}

static bool match_tokens(effort *spent, pattern left, pt_lexer arguments) {
    for (pt_token token; (token = pt_next_token(&left.rest)).kind != PT_TOKEN_END;) {
        if (token.text.data[0] == '$' && token.text.size == 1 && pt_take_sign(&left.rest, "("))
            return match_repetition(spent, left, arguments);
        if (token.text.data[0] == '$' && pt_take_sign(&left.rest, ":")) {
            pt_token kind = pt_next_token(&left.rest);
            return match_fragment(spent, left, kind, arguments);
        }
        if (!pt_string_equal(pt_next_token(&arguments).text, token.text) ||
            (pt_is_sign(token, "([{") &&
             !match(spent, (pattern){.rest = take_inside(&left.rest)}, take_inside(&arguments))))
            return false;
    }
    return match_end(spent, left, arguments);
}

static bool match(effort *spent, pattern left, pt_lexer arguments) {
    spent->gave_up |= ++spent->steps > STEP_LIMIT || spent->depth > DEPTH_LIMIT;
    if (spent->gave_up)
        return false;
    spent->depth++;
    bool matches = match_tokens(spent, left, arguments);
    spent->depth--;
    return matches;
}

static pt_lexer inside_of(pt_string brackets) {
    pt_lexer lexer = pt_lexer_on(brackets, true);
    pt_next_token(&lexer);
    return take_inside(&lexer);
}

/* After a `$` or `$name`. An `@` starts the rules that a macro keeps to itself. */
static bool may_start_with_at_sign(pt_lexer rule) {
    while (pt_take_sign(&rule, "("))
        if (pt_is_sign(pt_next_token(&rule), "@"))
            return true;
    return !pt_take_sign(&rule, ":") || pt_is_word(pt_next_token(&rule), " tt ");
}

/* Up to the first `$` on either side. */
static bool start_alike(pt_lexer rule, pt_lexer arguments) {
    for (;;) {
        pt_token wanted = pt_next_token(&rule), given = pt_next_token(&arguments);
        if (wanted.text.size && *wanted.text.data == '$')
            return !pt_is_sign(given, "@") || may_start_with_at_sign(rule);
        if (given.text.size && *given.text.data == '$')
            return true;
        if (!pt_string_equal(wanted.text, given.text) || wanted.kind == PT_TOKEN_END)
            return wanted.kind == PT_TOKEN_END && given.kind == PT_TOKEN_END;
    }
}

pt_rule_choice pt_takes_rule(const pt_macro *rule, pt_lexer after_name) {
    if (!rule->rule_count)
        return PT_TAKES_RULE;
    if (!pt_take_sign(&after_name, "!") || !pt_take_sign(&after_name, "([{"))
        return PT_SKIPS_RULE;
    if (rule->rule_count == 1)
        return PT_TAKES_RULE;
    pt_lexer arguments = take_inside(&after_name);
    effort spent = {.gave_up =
                        memchr(arguments.at, '$', (size_t)(arguments.end - arguments.at)) != NULL};
    const pt_macro *first = rule - rule->rule_index;
    for (const pt_macro *next = first; next < first + rule->rule_count && !spent.gave_up; next++)
        if (match(&spent, (pattern){.rest = inside_of(next->pattern)}, arguments))
            return next == rule ? PT_TAKES_RULE : PT_SKIPS_RULE;
    return start_alike(inside_of(rule->pattern), arguments) ? PT_MAY_TAKE_RULE : PT_SKIPS_RULE;
}
