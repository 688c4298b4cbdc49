#include "coverage/outline/definitions.h"

#include "base/text.h"

/* A bracket may never close, and each such one must not cost the whole file. */
enum { LONGEST_LOOK_AHEAD = 64 << 10 };

typedef struct {
    pt_outline *outline;
    pt_lexer lexer;
    pt_token before;
    const pt_definition *function; /* the first that does not end before the lexer */
    unsigned depth;                /* of the preprocessor's conditions */
    unsigned conditional_from;     /* the depth of the outermost that is no include guard, or 0 */
    const char *end_of_cfg;        /* of the Rust items under a condition so far */
    const char *end_of_use;        /* of the last outer use */
    const char *end_of_arguments;  /* of the last use of a macro in a function */
    size_t brace_depth;            /* outside functions */
    bool may_be_fragment;
} walk;

static pt_line_range lines_of(const pt_outline *outline, pt_string text) {
    return (pt_line_range){pt_outline_line(outline, text.data),
                           pt_outline_line(outline, text.data + PT_MAX(text.size, 1) - 1)};
}

static pt_lexer look_ahead(const walk *self) {
    pt_lexer ahead = self->lexer;
    ahead.end = ahead.at + PT_MIN(ahead.end - ahead.at, LONGEST_LOOK_AHEAD);
    return ahead;
}

/* The rules that go by a function's mapping cannot have seen one that has none. */
static bool is_excluded(const pt_outline *outline, const pt_definition *function,
                        const pt_rules *rules) {
    if (outline->marks.flags[function->lines.first] & PT_LINE_EXCLUDED)
        return true;
    if (!function->name.size)
        return false;
    uint32_t line = pt_outline_line(outline, function->name.data);
    pt_string head = pt_source_line(&outline->marks.source, line);
    head.size = PT_MIN(head.size, (size_t)1 << 10);
    return pt_patterns_match(&rules->functions, function->name) ||
           pt_contains(head, pt_string_of("GCOVR_EXCL_FUNCTION"));
}

static pt_error *list_functions(pt_outline *outline, const pt_rules *rules) {
    pt_lexer lexer = pt_outline_lexer(outline, pt_source_whole(&outline->marks.source));
    for (pt_definition found; pt_next_definition(&lexer, &found);) {
        found.lines = lines_of(outline, found.body);
        found.is_excluded |= is_excluded(outline, &found, rules);
        PT_TRY_ALLOC(PT_PUSH(&outline->functions, found));
    }
    return NULL;
}

/* A guard defines the name whose absence it tests. */
static bool is_include_guard(pt_token directive, pt_token next) {
    pt_lexer test = pt_lexer_in_directive(directive);
    bool is_negated = pt_is_word(pt_next_token(&test), " ifndef ") ||
                      (pt_take_sign(&test, "!") && pt_is_word(pt_next_token(&test), " defined "));
    if (!is_negated || next.kind != PT_TOKEN_DIRECTIVE)
        return false;
    pt_take_sign(&test, "(");
    pt_lexer definition = pt_lexer_in_directive(next);
    return pt_is_word(pt_next_token(&definition), " define ") &&
           pt_string_equal(pt_next_token(&definition).text, pt_next_token(&test).text);
}

static bool read_include(pt_token directive, pt_string *name) {
    pt_lexer lexer = pt_lexer_in_directive(directive);
    if (!pt_is_word(pt_next_token(&lexer), " include import "))
        return false;
    pt_string rest = pt_trim((pt_string){lexer.at, (size_t)(lexer.end - lexer.at)});
    return pt_consume_prefix(&rest, "<")
               ? pt_split(rest, '>', name, &rest)
               : pt_consume_prefix(&rest, "\"") && pt_split(rest, '"', name, &rest);
}

static pt_error *read_directive(walk *self, pt_token directive) {
    pt_turn turn = pt_turn_of(directive);
    self->depth += turn == PT_CONDITION_OPENS;
    if (turn == PT_CONDITION_OPENS && !self->conditional_from &&
        !is_include_guard(directive, pt_peek_token(self->lexer)))
        self->conditional_from = self->depth;
    if (turn == PT_CONDITION_ENDS && self->depth && self->depth-- == self->conditional_from)
        self->conditional_from = 0;

    pt_string header;
    PT_TRY_ALLOC(!read_include(directive, &header) || PT_PUSH(&self->outline->includes, header));
    pt_macro macro = {.is_conditional = self->conditional_from};
    if (!pt_read_define(directive, &macro.name, &macro.has_parameters, &macro.body))
        return NULL;
    macro.lines = lines_of(self->outline, directive.text);
    PT_TRY_ALLOC(PT_PUSH(&self->outline->macros, macro));
    return NULL;
}

static pt_error *add_stretch(walk *self, pt_stretch stretch) {
    if (stretch.kind)
        stretch.lines = lines_of(self->outline, stretch.text);
    PT_TRY_ALLOC(!stretch.kind || PT_PUSH(&self->outline->stretches, stretch));
    return NULL;
}

/* What a C macro's arguments hold is mapped at the macro, so none is looked for there. */
static pt_error *find_stretch(walk *self, pt_token token) {
    if (token.text.data < self->end_of_arguments)
        return NULL;
    pt_stretch found = pt_stretch_from(token, self->before, look_ahead(self));
    if (found.text.size && found.kind != PT_STRETCH_OF_LAMBDA)
        self->end_of_arguments = found.text.data + found.text.size;
    return add_stretch(self, found);
}

static pt_error *add_rules(pt_outline *outline, pt_macro macro) {
    pt_lexer lexer = pt_lexer_on(macro.body, true);
    size_t first = outline->macros.count;
    pt_next_token(&lexer);
    for (pt_token open; pt_is_sign(open = pt_next_token(&lexer), "([{") && pt_skip_brackets(&lexer);
         macro.rule_index++) {
        macro.pattern = pt_text_up_to(open, &lexer);
        pt_take_operator(&lexer, "=>");
        pt_token body = pt_next_token(&lexer);
        pt_skip_brackets(&lexer);
        macro.body = pt_text_up_to(body, &lexer);
        macro.lines = lines_of(outline, pt_text_up_to(open, &lexer));
        PT_TRY_ALLOC(PT_PUSH(&outline->macros, macro));
        pt_take_sign(&lexer, ";");
    }
    for (size_t i = first; i < outline->macros.count; i++)
        outline->macros.items[i].rule_count = outline->macros.count - first;
    return NULL;
}

/* After a `#`. */
static pt_error *read_cfg(walk *self, bool is_in_function) {
    pt_lexer ahead = look_ahead(self);
    if (!pt_take_sign(&ahead, "[") || !pt_is_word(pt_next_token(&ahead), " cfg "))
        return NULL;
    pt_skip_brackets(&ahead);
    pt_token first = pt_peek_token(ahead);
    pt_skip_rust_item(&ahead);
    self->end_of_cfg = PT_MAX(self->end_of_cfg, ahead.at);
    if (ahead.at <= first.text.data)
        return NULL;
    pt_string item = pt_text_up_to(first, &ahead);
    return add_stretch(self, (pt_stretch){pt_kind_of_cfg_item(item, is_in_function), .text = item});
}

/* Clang's mappings skip what only the compiler evaluates, also where the code around it runs. */
static void read_statement(walk *self, pt_token token) {
    pt_lexer *lexer = &self->lexer;
    if (!lexer->is_rust && pt_is_word(token, " if ")) {
        pt_lexer after = *lexer;
        bool is_negated = pt_take_sign(&after, "!");
        pt_token word = pt_next_token(&after);
        if (pt_is_word(word, " constexpr consteval ") || pt_ends_with(word.text, "CONSTEXPR")) {
            *lexer = after;
            if (!is_negated && pt_take_sign(lexer, "({"))
                pt_skip_brackets(lexer);
            return;
        }
    }
    if (pt_is_word(token, " static_assert _Static_assert ") && pt_take_sign(lexer, "("))
        pt_skip_brackets(lexer);
    else if (!lexer->is_rust && pt_is_word(token, " using typedef "))
        while (pt_peek_token(*lexer).kind == PT_TOKEN_WORD ||
               pt_is_sign(pt_peek_token(*lexer), ":=*&<>,()[]"))
            pt_next_token(lexer);
    else if (token.kind != PT_TOKEN_SIGN && !pt_is_word(token, " else "))
        self->outline->has_statement[pt_outline_line(self->outline, token.text.data)] = true;
}

static bool may_start_use(const walk *self, pt_token name) {
    pt_token before = self->before;
    if (self->lexer.is_rust)
        return pt_is_sign(pt_peek_token(self->lexer), "!");
    bool starts_declaration = before.kind == PT_TOKEN_END || before.kind == PT_TOKEN_DIRECTIVE ||
                              pt_is_sign(before, ";{}") || pt_is_word(before, " static inline ") ||
                              before.text.data + before.text.size == self->end_of_use;
    bool has_arguments = pt_is_sign(pt_peek_token(self->lexer), "(");
    return pt_is_in_capitals(name.text)
               ? starts_declaration || has_arguments
               : starts_declaration && has_arguments &&
                     !pt_is_word(name, " static_assert _Static_assert __attribute__ ");
}

/*
 * Whether it is only a part of a declaration: a type, a name in a list, or the head of a function
 * as in TEST(a, b) { ... }.
 */
static bool goes_on(pt_lexer after, bool has_arguments) {
    pt_token next = pt_peek_token(after);
    if (pt_is_sign(next, has_arguments ? "{,*&" : "{},=*&"))
        return true;
    return next.kind == PT_TOKEN_WORD && !pt_is_in_capitals(next.text) &&
           !memchr(after.at, '\n', (size_t)(next.text.data - after.at));
}

static pt_error *read_outer_word(walk *self, pt_token name) {
    if (name.text.data < self->end_of_use || !may_start_use(self, name))
        return NULL;
    pt_lexer ahead = look_ahead(self);
    if (ahead.is_rust)
        pt_take_sign(&ahead, "!");
    pt_token open = pt_peek_token(ahead);
    pt_outer_use use = {name.text, .is_conditional =
                                       self->conditional_from || name.text.data < self->end_of_cfg};
    if (pt_take_sign(&ahead, ahead.is_rust ? "([{" : "(") && pt_skip_brackets(&ahead))
        use.arguments = pt_text_up_to(open, &ahead);
    if (!ahead.is_rust && goes_on(ahead, use.arguments.size))
        return NULL;
    self->end_of_use = ahead.at;
    use.lines = lines_of(self->outline, pt_text_up_to(name, &ahead));
    PT_TRY_ALLOC(PT_PUSH(&self->outline->uses, use));
    return NULL;
}

/* A jump, or a call or assignment without a type in front, can stand only in a function. */
static bool is_loose_statement(const walk *self, pt_token first) {
    pt_lexer after = look_ahead(self);
    if (self->brace_depth || pt_is_in_capitals(first.text) ||
        pt_is_word(first, " static_assert _Static_assert asm __asm__ ") ||
        !(self->before.kind == PT_TOKEN_END || self->before.kind == PT_TOKEN_DIRECTIVE ||
          pt_is_sign(self->before, ";}")))
        return false;
    return pt_is_word(first, " return goto break continue case if for while ") ||
           (!pt_is_sign(self->before, "}") && pt_take_sign(&after, "=")) ||
           (pt_take_sign(&after, "(") && pt_skip_brackets(&after) && pt_take_sign(&after, ";"));
}

static pt_error *read_token(walk *self, pt_token token) {
    pt_outline *outline = self->outline;
    const pt_definition *end = outline->functions.items + outline->functions.count;
    while (self->function < end &&
           self->function->body.data + self->function->body.size <= token.text.data)
        self->function++;
    bool is_in_function = self->function < end && self->function->body.data <= token.text.data;
    bool is_rust = self->lexer.is_rust;
    pt_macro macro;
    if (token.kind == PT_TOKEN_DIRECTIVE)
        return read_directive(self, token);
    if (is_rust && pt_is_sign(token, "#"))
        return read_cfg(self, is_in_function);
    if (is_rust && pt_is_word(token, " macro_rules ") &&
        pt_take_macro_rules(&self->lexer, &macro)) {
        return add_rules(outline, macro);
    }
    if (is_in_function) {
        PT_TRY(find_stretch(self, token));
        read_statement(self, token);
        return NULL;
    }
    self->brace_depth += pt_is_sign(token, "{");
    self->brace_depth -= self->brace_depth && pt_is_sign(token, "}");
    if (token.kind == PT_TOKEN_WORD) {
        outline->is_fragment |= self->may_be_fragment && is_loose_statement(self, token);
        return read_outer_word(self, token);
    }
    return NULL;
}

pt_error *pt_outline_text(pt_outline *outline, const char *path, const pt_rules *rules) {
    pt_marks *marks = &outline->marks;
    size_t line_count = marks->source.line_count;
    outline->file =
        (pt_source_file){.path = path, .local_path = path, .last_line = marks->source.line_count};
    marks->file = &outline->file;
    PT_TRY_ALLOC((marks->flags = PT_ARENA_NEW(&marks->arena, uint8_t, line_count + 1)) &&
                 (outline->has_statement = PT_ARENA_NEW(&marks->arena, bool, line_count + 1)) &&
                 PT_RESERVE(&outline->functions, 1));
    pt_rules quiet = *rules;
    quiet.messenger = NULL;
    PT_TRY(pt_apply_text_rules(&quiet, marks));
    PT_TRY(list_functions(outline, rules));

    pt_lexer lexer = pt_outline_lexer(outline, pt_source_whole(&marks->source));
    walk self = {outline,
                 lexer,
                 .function = outline->functions.items,
                 .end_of_cfg = lexer.at,
                 .end_of_use = lexer.at,
                 .end_of_arguments = lexer.at,
                 .may_be_fragment = pt_is_header(path) && !pt_ends_with(pt_string_of(path), ".h")};
    for (pt_token token; (token = pt_next_live_token(&self.lexer)).kind != PT_TOKEN_END;
         self.before = token)
        PT_TRY(read_token(&self, token));
    return NULL;
}

pt_error *pt_outline_read(pt_outline *outline, const char *path, const pt_rules *rules) {
    PT_TRY(pt_source_read_path(&outline->marks.source, path));
    return pt_outline_text(outline, path, rules);
}

void pt_outline_free(pt_outline *outline) {
    pt_marks_free(&outline->marks);
    PT_VECTOR_FREE(&outline->functions);
    PT_VECTOR_FREE(&outline->macros);
    PT_VECTOR_FREE(&outline->uses);
    PT_VECTOR_FREE(&outline->includes);
    PT_VECTOR_FREE(&outline->stretches);
}

bool pt_has_functions(const pt_outline *outline) {
    for (size_t i = 0; i < outline->functions.count; i++)
        if (!outline->functions.items[i].is_excluded)
            return true;
    return outline->is_fragment;
}

const pt_macro *pt_macro_at(const pt_outline *outline, uint32_t line) {
    size_t first = 0;
    for (size_t end = outline->macros.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (outline->macros.items[middle].lines.last < line)
            first = middle + 1;
        else
            end = middle;
    }
    return first < outline->macros.count && outline->macros.items[first].lines.first <= line
               ? &outline->macros.items[first]
               : NULL;
}
