/*
 * A test that never reaches an edited statement runs as it did before. That holds only while the
 * edit leaves the control flow around the statement alone, and declares nothing that other code
 * sees. So each hunk gets the narrowest of three reaches that its tokens prove enough: its lines,
 * its function, or all that can see its file.
 *
 * In Rust the function is the narrowest. rustc derives counts on the assumption that every call
 * returns, so a test that panics or exits in a loop may seem not to have run the line where it did.
 */
#include "coverage/impact/edits.h"

#include "base/text.h"

/* These may act where they do not run. */
#define DECLARING                                                                                  \
    " case default goto static thread_local _Thread_local typedef using struct "                   \
    "union enum class constexpr consteval __label__ "
#define DECLARING_WIDELY " impl macro_rules macro_export no_mangle asm __asm__ __asm "
#define CONTROLLING " if else for while do switch match loop try catch "

/* Some tokens of one side. */
typedef struct {
    const pt_placed_token *first, *end;
} stretch;

static stretch tokens_on(const pt_lexed_text *text, uint32_t first_line, uint32_t end_line) {
    return (stretch){text->tokens.items + text->first_tokens.items[first_line],
                     text->tokens.items + text->first_tokens.items[end_line]};
}

static size_t count_signs(stretch tokens, const char *signs) {
    size_t count = 0;
    for (const pt_placed_token *at = tokens.first; at < tokens.end; at++)
        count += pt_is_sign(at->token, signs);
    return count;
}

static bool has_word(stretch tokens, const char *words) {
    for (const pt_placed_token *at = tokens.first; at < tokens.end; at++)
        if (pt_is_word(at->token, words))
            return true;
    return false;
}

static bool has_directive(stretch tokens) {
    for (const pt_placed_token *at = tokens.first; at < tokens.end; at++)
        if (at->token.kind == PT_TOKEN_DIRECTIVE)
            return true;
    return false;
}

/* A token's text is followed by the rest of the source, and at last by a NUL. */
static char next_character(const pt_placed_token *at) {
    return at->token.text.data[at->token.text.size];
}

static bool is_same_token(const pt_placed_token *a, const pt_placed_token *b) {
    static const char joining[] = "+-*/%&|^<>=!.:";
    bool a_joins = next_character(a) && strchr(joining, next_character(a));
    bool b_joins = next_character(b) && strchr(joining, next_character(b));
    return pt_string_equal(a->token.text, b->token.text) &&
           (!pt_is_sign(a->token, joining) || a_joins == b_joins);
}

static bool has_label(stretch tokens) {
    for (const pt_placed_token *at = tokens.first; at + 1 < tokens.end; at++)
        if (at->token.kind == PT_TOKEN_WORD && pt_is_sign(at[1].token, ":") &&
            next_character(at + 1) != ':' &&
            (at == tokens.first || pt_is_sign(at[-1].token, ";{}")))
            return true;
    return false;
}

/* A type is followed by a name, a declarator or the rest of the type. A macro may hide one. */
static bool may_declare(stretch tokens) {
    for (const pt_placed_token *at = tokens.first; at < tokens.end; at++) {
        if ((at != tokens.first && !pt_is_sign(at[-1].token, ";{}:")) ||
            at->token.kind != PT_TOKEN_WORD || pt_is_word(at->token, " return throw delete goto "))
            continue;
        if (at[1].token.kind == PT_TOKEN_WORD || pt_looks_like_macro(at->token.text) ||
            (pt_is_sign(at[1].token, "*&<:") && next_character(at + 1) != '=') ||
            (pt_is_sign(at[1].token, "(") && pt_is_sign(at[2].token, "*")))
            return true;
    }
    return false;
}

typedef struct {
    pt_test_choice *choice;
    const pt_site_list *sites;
    const pt_lexed_text *text;
    pt_constexpr_macros *macros; /* NULL where the language has none */
    bool is_rust;
    const char *reason;
    stretch old_lines, new_lines; /* all tokens of the hunk */
    stretch removed, added;       /* without those that both sides start and end with */
} edit;

static const pt_placed_token *statement_start(const edit *self, const pt_placed_token *at) {
    while (at > self->text->tokens.items && !pt_is_sign(at[-1].token, ";{}"))
        at--;
    return at;
}

/* The outermost function whose body holds the edit. Sets `*body` to its opening brace. */
static const pt_test_site *find_function(const edit *self, const pt_placed_token **body) {
    const pt_test_sites *sites = &self->sites->sites;
    for (const pt_test_site *site = sites->items; site < sites->items + sites->count; site++) {
        if (site->kind != PT_SITE_FUNCTION || !site->start.line ||
            pt_position_key(site->start) >= pt_position_key(self->removed.first->start) ||
            pt_position_key(site->end) <= pt_position_key(self->removed.end->start))
            continue;
        *body = tokens_on(self->text, site->start.line, site->start.line).first;
        while (*body < self->removed.first &&
               (!pt_is_sign((*body)->token, "{") ||
                pt_position_key((*body)->start) < pt_position_key(site->start)))
            ++*body;
        return *body < self->removed.first ? site : NULL;
    }
    return NULL;
}

/* All before a body. A constructor's initialisers and default arguments may have braces too. */
static stretch head_of(const edit *self, const pt_placed_token *body) {
    const pt_placed_token *head = body;
    for (size_t depth = 0; head > self->text->tokens.items; head--) {
        pt_token last = head[-1].token;
        bool closes_part = !self->is_rust && pt_is_sign(last, "}") &&
                           (depth || pt_is_sign(head->token, ",{)&|.>"));
        if (!depth && !closes_part && pt_is_sign(last, self->is_rust ? "{}" : ";{}"))
            break;
        depth += closes_part;
        depth -= pt_is_sign(last, "{");
    }
    return (stretch){head, body};
}

/* No counter shows what the compiler has run. In C++ it may run any lambda. */
static pt_error *may_run_in_compiler(const edit *self, stretch head, bool *may_run) {
    *may_run = false;
    for (const pt_placed_token *at = head.first; !*may_run && at < head.end; at++) {
        if (self->is_rust)
            *may_run = pt_is_word(at->token, " const ") &&
                       pt_is_word(at[1].token, " fn unsafe extern async ");
        else if (self->macros && at->token.kind == PT_TOKEN_WORD)
            PT_TRY(pt_may_mean_constexpr(self->macros, at->token.text, may_run));
        else if (self->macros)
            *may_run = pt_is_sign(at->token, "=") && pt_is_sign(at[1].token, "[");
    }
    return NULL;
}

static bool either_has_word(stretch a, stretch b, const char *words) {
    return has_word(a, words) || has_word(b, words);
}

static bool is_balanced(stretch tokens) {
    return count_signs(tokens, "([") == count_signs(tokens, ")]");
}

static bool choose_lines(const edit *self, uint32_t first, uint32_t last) {
    return pt_choose_sites(self->choice, self->sites, PT_SITE_LINE, (pt_line_range){first, last},
                           self->reason);
}

/* False if the tests of some lines are not known to be enough. */
static bool choose_by_lines(const edit *self, const pt_test_site *function) {
    stretch removed = self->removed, added = self->added, old_lines = self->old_lines;
    if (count_signs(removed, "{}") || count_signs(added, "{}") ||
        either_has_word(old_lines, self->new_lines, DECLARING) || has_label(old_lines) ||
        has_label(self->new_lines) || either_has_word(removed, added, CONTROLLING))
        return false;
    const pt_placed_token *start = statement_start(self, old_lines.first);
    /* A jump may lead past a declaration, to code that uses it. */
    uint32_t last_line = PT_MIN(function->end.line, self->text->source.line_count);
    if ((may_declare((stretch){start, old_lines.end}) || may_declare(self->new_lines)) &&
        has_word(tokens_on(self->text, function->start.line, last_line + 1), " case default goto "))
        return false;
    /* One more or less statement under a bare `if` moves the next one in or out of it. */
    if (count_signs(removed, ";") != count_signs(added, ";") &&
        (start != old_lines.first || either_has_word(old_lines, self->new_lines, CONTROLLING)))
        return false;
    if (old_lines.first == old_lines.end) {
        const pt_placed_token *next = old_lines.end;
        return start == next && !pt_is_sign(next->token, "}") &&
               !pt_is_word(next->token, " case default else ") &&
               choose_lines(self, next[-1].start.line, next[-1].start.line) &&
               choose_lines(self, next->start.line, next->start.line);
    }
    /* These decide which other parts of the statement run. */
    bool regroups = count_signs(removed, "|&?:,") || count_signs(added, "|&?:,") ||
                    !is_balanced(removed) || !is_balanced(added);
    for (const pt_placed_token *at = old_lines.first; at < old_lines.end; at++)
        if ((at == old_lines.first || at->start.line != at[-1].start.line) &&
            !choose_lines(self, at->start.line, at->start.line))
            return false;
    if (regroups)
        choose_lines(self, start->start.line, old_lines.first->start.line);
    return true;
}

/* Sets `*is_wide` if the edit reaches beyond functions. */
static pt_error *choose_for_hunk(edit *self, pt_hunk hunk, bool *is_wide) {
    stretch *removed = &self->removed, *added = &self->added;
    for (; removed->first < removed->end && added->first < added->end &&
           is_same_token(removed->first, added->first);
         added->first++)
        removed->first++;
    for (; removed->first < removed->end && added->first < added->end &&
           is_same_token(removed->end - 1, added->end - 1);
         added->end--)
        removed->end--;
    if (removed->first == removed->end && added->first == added->end) { /* comments or spaces */
        if (self->old_lines.first < self->old_lines.end)
            choose_lines(self, hunk.old_first, hunk.old_end - 1);
        return NULL;
    }
    const pt_placed_token *body = NULL;
    const pt_test_site *function = find_function(self, &body);
    *is_wide = !function || has_directive(*removed) || has_directive(*added) ||
               either_has_word(self->old_lines, self->new_lines, DECLARING_WIDELY);
    PT_TRY(*is_wide ? NULL : may_run_in_compiler(self, head_of(self, body), is_wide));
    if (!*is_wide && (self->is_rust || !choose_by_lines(self, function)))
        pt_choose_sites(self->choice, self->sites, PT_SITE_FUNCTION,
                        (pt_line_range){function->start.line, function->end.line}, self->reason);
    return NULL;
}

pt_error *pt_choose_for_edits(pt_test_choice *choice, pt_constexpr_macros *macros, const char *path,
                              const pt_site_list *sites, pt_lexed_text *tested,
                              pt_lexed_text *edited, uint32_t *wide_line) {
    PT_SCOPED(pt_vector_release) pt_hunks hunks = {0};
    PT_TRY(pt_compare_texts(tested, edited, path, &hunks));
    for (size_t i = 0; i < hunks.count; i++) {
        pt_hunk hunk = hunks.items[i];
        edit self = {
            choice,
            sites,
            tested,
            pt_ends_with(pt_string_of(path), ".c") ? NULL : macros,
            pt_language_of(path) == PT_LANGUAGE_RUST,
            .reason = pt_arena_format(&choice->arena, "%s:%u has changed", path, hunk.old_first)};
        PT_TRY_ALLOC(self.reason);
        self.removed = self.old_lines = tokens_on(tested, hunk.old_first, hunk.old_end);
        self.added = self.new_lines = tokens_on(edited, hunk.new_first, hunk.new_end);
        bool is_wide = false;
        PT_TRY(choose_for_hunk(&self, hunk, &is_wide));
        if (is_wide && !*wide_line)
            *wide_line = hunk.old_first;
    }
    return NULL;
}

/* `outline` has a declaration's tokens outside brackets, with each opening bracket. */
static bool is_private(stretch outline, bool declares_pointer) {
    size_t count = (size_t)(outline.end - outline.first);
    if (!count || has_word(outline, " static typedef _Static_assert static_assert "))
        return true;
    if (count_signs(outline, "="))
        return false;
    bool is_prototype = count > 2 && pt_is_sign(outline.end[-1].token, "(") && !declares_pointer &&
                        count_signs(outline, "(,") == 1;
    bool is_type = pt_is_word(outline.first->token, " struct union enum ") &&
                   (count == 2 || pt_is_sign(outline.end[-1].token, "{"));
    return is_prototype || is_type || has_word(outline, " extern ");
}

bool pt_may_export_data(const pt_lexed_text *text) {
    enum { LONGEST = 64 };
    pt_placed_token kept[LONGEST];
    size_t count = 0, depth = 0;
    bool declares_pointer = false;
    for (const pt_placed_token *at = text->tokens.items; at->token.kind != PT_TOKEN_END; at++) {
        stretch outline = {kept, kept + count};
        if (pt_is_word(at->token, " section __section__ weak alias ") && depth && depth <= 2 &&
            has_word(outline, " __attribute__ "))
            return true;
        if (depth == 0 && pt_is_sign(at->token, ";")) {
            if (!is_private(outline, declares_pointer))
                return true;
            count = 0;
        } else if (depth == 0 && at->token.kind != PT_TOKEN_DIRECTIVE) {
            if (count == LONGEST)
                return true;
            kept[count++] = *at;
            declares_pointer = pt_is_sign(at->token, "(") && pt_is_sign(at[1].token, "*");
        }
        depth += pt_is_sign(at->token, "([{");
        depth -= depth && pt_is_sign(at->token, ")]}");
        bool ends_function = depth == 0 && pt_is_sign(at->token, "}") && count > 1 &&
                             pt_is_sign(kept[count - 2].token, "(") && !count_signs(outline, "=");
        count = ends_function ? 0 : count;
    }
    return count || depth;
}
