/*
 * Functions that run only in the compiler, which counts nothing. A consteval function cannot run
 * elsewhere. A constexpr function or const fn has the mapping of one that nothing calls, so it is
 * left out only where the text proves that all of it ran: it has no branch, and a constant of its
 * own file calls it whatever happens.
 */
#include "coverage/select/scan.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

#include <ctype.h>

/* In bytes. These keep the work linear. */
enum { LONGEST_STATEMENT = 4 << 10, FARTHEST_CALL = 64 << 10 };

static bool never_ran(const pt_function_group *group) {
    for (size_t i = 0; i < group->count; i++)
        if (!group->functions[i]->is_placeholder && group->functions[i]->count)
            return false;
    return true;
}

/* From within a function's head: where its body or its list of initialisers starts, or NULL. */
static const char *find_body(pt_lexer lexer) {
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        if (pt_is_sign(token, "{"))
            return token.text.data;
        if (pt_is_sign(token, ";}") || (pt_is_sign(token, "([") && !pt_skip_brackets(&lexer)))
            break;
    }
    return NULL;
}

/* Such a function runs only in the compiler. Libraries spell the word through a macro. */
static pt_error *exclude_consteval_functions(pt_marks *marks) {
    const pt_source_file *file = marks->file;
    pt_lexer lexer = pt_lexer_from(marks, marks->source.text.items);
    size_t group = 0;
    for (pt_token token, before = {0}; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;
         before = token) {
        if (token.kind != PT_TOKEN_WORD || pt_is_word(before, " if ") || pt_is_sign(before, "!") ||
            !(pt_is_word(token, " consteval CONSTEVAL ") || pt_ends_with(token.text, "_CONSTEVAL")))
            continue;
        const char *body = find_body(lexer);
        uint64_t head = pt_position_key(pt_source_position(&marks->source, token.text.data));
        while (group < file->group_count &&
               pt_position_key(file->groups[group].functions[0]->start) < head)
            group++;
        if (!body || group == file->group_count)
            continue;
        const pt_function_group *found = &file->groups[group];
        if (never_ran(found) && pt_position_key(found->functions[0]->start) <=
                                    pt_position_key(pt_source_position(&marks->source, body)))
            PT_TRY(pt_exclude_group(marks, group, "consteval"));
    }
    return NULL;
}

static pt_lexer statement_from(const pt_marks *marks, const char *at) {
    pt_lexer lexer = pt_lexer_from(marks, at);
    lexer.end = at + PT_MIN(lexer.end - at, LONGEST_STATEMENT);
    return lexer;
}

/* Whether some of what follows may not be evaluated. A macro may hide anything. */
static bool may_branch(pt_token token, pt_token before, pt_lexer after) {
    if (token.kind == PT_TOKEN_SIGN)
        return pt_is_sign(token, "?") ||
               (pt_is_sign(token, "&|") && *after.at == *token.text.data) ||
               (after.is_rust ? (pt_is_sign(token, "|") && pt_is_sign(before, "(,=")) ||
                                    (pt_is_sign(token, "!") && before.kind == PT_TOKEN_WORD)
                              : pt_is_sign(token, "[") && before.kind != PT_TOKEN_WORD);
    return token.kind == PT_TOKEN_DIRECTIVE ||
           pt_is_word(token, " if else for while switch match loop goto and or fn sizeof alignof "
                             "decltype noexcept requires typeid ") ||
           (!after.is_rust && token.kind == PT_TOKEN_WORD && pt_is_in_capitals(token.text) &&
            pt_is_sign(pt_peek_token(after), "("));
}

/* Moves past the `;` or `}` that ends a statement or body. False if it may branch. */
static bool skip_straight_code(pt_lexer *lexer, const char *last) {
    size_t depth = 0;
    for (pt_token token, before = {0}; (token = pt_next_token(lexer)).kind != PT_TOKEN_END;
         before = token) {
        if (may_branch(token, before, *lexer))
            return false;
        depth += pt_is_sign(token, "([{");
        depth -= depth && pt_is_sign(token, ")]}");
        if (!depth && pt_is_sign(token, last))
            return true;
    }
    return false;
}

typedef struct {
    pt_string name;
    bool is_constant, is_indented;
    const char *body;
} function_head;

/* The name is empty unless it stands on the function's first line, or on the one before. */
static function_head head_of(const pt_marks *marks, size_t group) {
    pt_position start = marks->file->groups[group].functions[0]->start;
    const char *at = pt_source_at(&marks->source, start);
    if (!at)
        return (function_head){0};
    const char *line = at - (start.column - 1);
    if (*at == '{' && pt_peek_token(pt_lexer_from(marks, line)).text.data == at && start.line > 1)
        line = pt_source_line(&marks->source, start.line - 1).data;
    function_head head = {.is_indented = pt_is_space(*line)};
    pt_lexer lexer = statement_from(marks, line);
    for (pt_token token, before = {0}; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;
         before = token) {
        if (pt_is_sign(token, ";{}=") || (pt_is_sign(token, "(") && !pt_skip_brackets(&lexer)))
            break;
        head.is_constant |= pt_is_word(token, lexer.is_rust ? " const " : " constexpr ");
        if (pt_is_sign(token, "(") && before.kind == PT_TOKEN_WORD &&
            !pt_is_word(before, " pub ")) {
            head.name = before.text;
            head.body = find_body(lexer);
            break;
        }
    }
    /* Otherwise that is the head of the function around this one. */
    return head.body && at <= head.body ? head : (function_head){0};
}

/* Whether the compiler cannot have seen `from` without `to`, which starts a declaration. */
static bool follows_for_sure(const pt_marks *marks, const char *from, const char *to) {
    if (to < from) /* in Rust, a constant may come first */
        from = marks->source.text.items;
    if (to - from > FARTHEST_CALL)
        return false;
    pt_lexer lexer = pt_lexer_from(marks, from);
    pt_token token, before = {0};
    size_t depth = 0;
    for (; (token = pt_next_token(&lexer)).text.data < to; before = token) {
        pt_turn turn = pt_turn_of(token);
        if (!depth && turn == PT_CONDITION_TURNS)
            return false;
        depth += turn == PT_CONDITION_OPENS;
        depth -= depth && turn == PT_CONDITION_ENDS;
    }
    return token.text.data == to && !depth &&
           (before.kind == PT_TOKEN_END || before.kind == PT_TOKEN_DIRECTIVE ||
            pt_is_sign(before, ";}"));
}

typedef struct {
    pt_marks *marks;
    pt_map by_name; /* of the file's groups, once a call needs them */
    bool is_indexed;
} caller;

static void free_caller(caller *self) { pt_map_free(&self->by_name); }

static pt_error *index_functions(caller *self) {
    for (size_t i = 0; !self->is_indexed && i < self->marks->file->group_count; i++) {
        pt_string name = head_of(self->marks, i).name;
        PT_TRY_ALLOC(!name.size || pt_map_add(&self->by_name, pt_hash(name.data, name.size), i));
    }
    self->is_indexed = true;
    return NULL;
}

/* `scope` is the word before the name's `::`, if any. */
static pt_error *take_call(caller *self, const char *statement, pt_string scope, pt_string name) {
    PT_TRY(index_functions(self));
    const pt_source_file *file = self->marks->file;
    pt_map_search search = pt_map_find(&self->by_name, pt_hash(name.data, name.size));
    uint32_t group = 0, count = 0;
    for (uint32_t i; count < 2 && pt_map_next(&search, &i);)
        if (!scope.size || pt_contains(file->groups[i].functions[0]->name, scope)) {
            group = i;
            count++;
        }
    if (count != 1 || !never_ran(&file->groups[group]))
        return NULL;
    function_head head = head_of(self->marks, group);
    if (!head.body || !head.is_constant || (head.is_indented && !scope.size))
        return NULL;
    pt_lexer body = statement_from(self->marks, head.body);
    bool has_all_run =
        skip_straight_code(&body, "}") && follows_for_sure(self->marks, head.body, statement);
    return has_all_run ? pt_exclude_group(self->marks, group, "runs only in the compiler") : NULL;
}

/* Moves to what the compiler must evaluate, if the declaration is a constant or an assertion. */
static bool skip_to_value(pt_lexer *lexer) {
    bool is_constant = false;
    for (pt_token token; (token = pt_next_token(lexer)).kind != PT_TOKEN_END;) {
        if (pt_is_word(token, " static_assert ") || pt_is_sign(token, "="))
            return is_constant || token.kind == PT_TOKEN_WORD;
        if (pt_is_sign(token, "({};") || pt_is_word(token, " fn template "))
            break;
        is_constant |=
            pt_is_word(token, lexer->is_rust ? " const static " : " constexpr constinit ");
        if (pt_is_sign(token, "["))
            pt_skip_brackets(lexer);
    }
    return false;
}

static pt_error *read_constant(caller *self, const char *statement) {
    pt_lexer lexer = statement_from(self->marks, statement), end;
    if (!skip_to_value(&lexer) || (end = lexer, !skip_straight_code(&end, ";")))
        return NULL;
    lexer.end = end.at;
    pt_string scope = {0};
    for (pt_token token, before = {0}; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;
         before = token) {
        if (token.kind == PT_TOKEN_WORD && pt_take_operator(&lexer, "::")) {
            scope = token.text;
            continue;
        }
        if (token.kind == PT_TOKEN_WORD && !pt_is_sign(before, ".>:") &&
            pt_is_sign(pt_peek_token(lexer), "("))
            PT_TRY(take_call(self, statement, scope, token.text));
        scope.size = 0;
    }
    return NULL;
}

/* Only a declaration that is not indented is taken to be outside all templates and functions. */
static pt_error *exclude_evaluated_functions(pt_marks *marks) {
    const pt_source_text *source = &marks->source;
    PT_SCOPED(free_caller) caller self = {.marks = marks};
    for (uint32_t line = 0; line < source->line_count; line++) {
        const char *start = source->text.items + source->line_starts.items[line];
        if (*start == 'c' || *start == 's' || *start == 'i' || *start == 'p')
            PT_TRY(read_constant(&self, start));
    }
    return NULL;
}

static bool mentions(const pt_marks *marks, const char *word) {
    return pt_source_find(&marks->source, marks->source.text.items, word);
}

pt_error *pt_exclude_compile_time_functions(pt_marks *marks) {
    if (!marks->file->group_count || pt_ends_with(pt_string_of(marks->file->local_path), ".c"))
        return NULL;
    bool is_rust = pt_is_rust(marks);
    if (!is_rust && (mentions(marks, "consteval") || mentions(marks, "CONSTEVAL")))
        PT_TRY(exclude_consteval_functions(marks));
    return mentions(marks, is_rust ? "const fn" : "constexpr") ? exclude_evaluated_functions(marks)
                                                               : NULL;
}
