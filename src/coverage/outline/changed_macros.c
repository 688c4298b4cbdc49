/*
 * A macro's own lines never run; its uses do. So the lines that use a changed macro count as
 * changed. Clang's mappings show most uses. They lack those in another macro's arguments and
 * outside functions, and Rust's lack all, so a macro with none there is looked for by its name.
 */
#include "coverage/outline/definitions.h"
#include "coverage/outline/sources.h"

#include "base/hash.h"
#include "base/text.h"

enum { NESTING_LIMIT = 8 };

#define NO_MACRO SIZE_MAX

/* A changed macro, or one that uses a changed one. */
typedef struct {
    pt_outlined_source *source;
    const pt_macro *macro;
    size_t inner; /* the one that it uses, or NO_MACRO */
    bool is_used, is_used_where_it_counts;
} followed_macro;

typedef struct {
    pt_changed_code *code;
    const pt_coverage *coverage;
    pt_placed_uses *changed_uses;
    PT_VECTOR(followed_macro) macros;
    pt_map by_address;
    pt_map wanted; /* by name: those that this round looks for in the texts */
} follower;

static void free_follower(follower *self) {
    PT_VECTOR_FREE(&self->macros);
    pt_map_free(&self->by_address);
    pt_map_free(&self->wanted);
}

static void note_as_used(follower *self, size_t index) {
    for (; index != NO_MACRO; index = self->macros.items[index].inner)
        self->macros.items[index].is_used = true;
}

static pt_error *follow(follower *self, pt_outlined_source *source, const pt_macro *macro,
                        size_t inner) {
    uint32_t known;
    if (pt_map_get(&self->by_address, (uintptr_t)macro, &known)) {
        if (known != inner) /* that one answers for both */
            note_as_used(self, inner);
        return NULL;
    }
    PT_TRY_ALLOC(pt_map_add(&self->by_address, (uintptr_t)macro, self->macros.count) &&
                 PT_PUSH(&self->macros, (followed_macro){source, macro, .inner = inner}));
    return NULL;
}

static pt_error *reach(pt_outlined_source *source, uint32_t line) {
    const pt_line_ranges *reached = &source->reached;
    bool is_repeated = reached->count && pt_range_holds(reached->items[reached->count - 1], line);
    PT_TRY_ALLOC(is_repeated || PT_PUSH(&source->reached, (pt_line_range){line, line}));
    return NULL;
}

/* Of the macros in `source` that are followed from `first` on. */
static pt_error *find_mapped_uses(follower *self, const pt_outlined_source *source, size_t first) {
    const pt_source_file *file = source->file;
    for (const pt_part_use *use = file->uses; use < file->uses + file->use_count; use++) {
        const pt_macro *macro =
            use->region_count ? pt_macro_at(&source->outline, use->regions->start.line) : NULL;
        uint32_t index;
        if (!macro || !pt_map_get(&self->by_address, (uintptr_t)macro, &index) || index < first)
            continue;
        const pt_coverage_function *function = self->coverage->functions.items[use->function];
        pt_outlined_source *user =
            pt_known_source(self->code, pt_function_file(function)->local_path);
        note_as_used(self, index);
        if (!user || !user->file)
            continue;
        self->macros.items[index].is_used_where_it_counts = true;
        if (use->part != PT_MAIN_PART) /* otherwise it defines the function, whose lines it has */
            PT_TRY(reach(user, pt_site_of(function, use->part, function->start).line));
    }
    return NULL;
}

static bool is_annotation(pt_token word) {
    pt_string name = word.text;
    return pt_is_word(word,
                      " void _Pragma _Alignas _Static_assert alignas decltype defined noexcept "
                      "sizeof static_assert typeof ") ||
           (pt_consume_prefix(&name, "__") && !pt_consume_prefix(&name, "builtin_"));
}

static bool is_assignment(pt_token token, pt_lexer after) {
    if (!pt_is_sign(token, "=+-") || after.at == after.end)
        return false;
    return pt_is_sign(token, "=") ? *after.at != '=' && !strchr("=!<>", token.text.data[-1])
                                  : *after.at == *token.text.data;
}

/* As opposed to a constant, a row of a table, a type or an attribute. */
static bool is_code(const followed_macro *followed) {
    pt_lexer lexer = pt_outline_lexer(&followed->source->outline, followed->macro->body);
    lexer.is_in_directive = true;
    const pt_macro *macro = followed->macro;
    if (!lexer.is_rust && pt_is_sign(pt_peek_token(lexer), "{") &&
        !pt_contains(macro->body, pt_string_of(";")))
        return false;
    /* Another platform's way to spell an operand, as in LIKELY(x) (!!(x)), has nothing to test. */
    const char *operators =
        macro->has_parameters && !macro->is_conditional ? "?=+-*/%&|^<>![" : "?";
    for (pt_token token; !lexer.is_rust && (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        bool is_call = token.kind == PT_TOKEN_WORD && pt_take_sign(&lexer, "(");
        if ((is_call && is_annotation(token)) ||
            (pt_is_sign(token, "[") && pt_is_sign(pt_peek_token(lexer), "[")))
            pt_skip_brackets(&lexer);
        else if ((is_call && (macro->has_parameters || !pt_is_in_capitals(token.text))) ||
                 pt_is_sign(token, operators) ||
                 (macro->has_parameters && is_assignment(token, lexer)) ||
                 pt_is_word(token, " do return goto break continue throw "))
            return true;
    }
    return lexer.is_rust;
}

static const pt_outer_use *outer_use_at(const pt_outline *outline, size_t *next, uint32_t line) {
    while (*next < outline->uses.count && outline->uses.items[*next].lines.last < line)
        ++*next;
    return *next < outline->uses.count && outline->uses.items[*next].lines.first <= line
               ? &outline->uses.items[*next]
               : NULL;
}

/* One source while its words are looked through. */
typedef struct {
    pt_outlined_source *source;
    size_t function, use; /* the first of each that does not end before the word */
} search;

static pt_error *take_named_use(follower *self, search *place, const char *at, size_t index) {
    pt_outlined_source *source = place->source;
    const pt_outline *outline = &source->outline;
    followed_macro followed = self->macros.items[index];
    if (!pt_shares_macros(followed.source, source))
        return NULL;
    uint32_t line = pt_outline_line(outline, at);
    const pt_macro *outer = pt_macro_at(outline, line);
    if (outer)
        return outer->name.data == at ? NULL : follow(self, source, outer, index);

    const pt_definitions *functions = &outline->functions;
    while (place->function < functions->count &&
           functions->items[place->function].lines.last < line)
        place->function++;
    if (place->function == functions->count || functions->items[place->function].body.data > at) {
        const pt_outer_use *use = outer_use_at(outline, &place->use, line);
        note_as_used(self, index);
        PT_TRY_ALLOC(!use || pt_is_left_out(source, line) ||
                     PT_PUSH(self->changed_uses, (pt_placed_use){source, use}));
        return NULL;
    }
    /* Under an #if, the name may well mean another macro or a function. */
    bool is_measured = false;
    if (!followed.macro->is_conditional)
        PT_TRY(pt_is_measured(source, self->coverage, (pt_line_range){line, line}, &is_measured));
    if (is_measured)
        note_as_used(self, index);
    return is_measured && !pt_is_left_out(source, line) ? reach(source, line) : NULL;
}

static void find_uses_in_condition(follower *self, pt_lexer lexer) {
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        pt_map_search found = pt_map_find(&self->wanted, pt_hash(token.text.data, token.text.size));
        for (uint32_t index; pt_map_next(&found, &index);)
            if (pt_is_sign(pt_peek_token(lexer), "("))
                note_as_used(self, index);
    }
}

static pt_error *find_named_uses(follower *self, search *place, pt_lexer lexer) {
    for (pt_token token; (token = pt_next_live_token(&lexer)).kind != PT_TOKEN_END;) {
        pt_macro macro;
        if (token.kind == PT_TOKEN_DIRECTIVE &&
            pt_read_define(token, &macro.name, &macro.has_parameters, &macro.body))
            PT_TRY(find_named_uses(self, place, pt_lexer_in_macro(macro.body, false)));
        else if (pt_turn_of(token)) /* the preprocessor evaluates it */
            find_uses_in_condition(self, pt_lexer_in_directive(token));
        if (token.kind != PT_TOKEN_WORD)
            continue;
        pt_map_search found = pt_map_find(&self->wanted, pt_hash(token.text.data, token.text.size));
        for (uint32_t index; pt_map_next(&found, &index);)
            if (pt_takes_rule(self->macros.items[index].macro, lexer))
                PT_TRY(take_named_use(self, place, token.text.data, index));
    }
    return NULL;
}

/* Finds the uses of the macros from `first` on, which may add the macros that use them. */
static pt_error *find_uses(follower *self, size_t first) {
    size_t end = self->macros.count;
    for (size_t i = first; i < end; i++) {
        const pt_outlined_source *source = self->macros.items[i].source;
        if (source->file && (i == first || source != self->macros.items[i - 1].source))
            PT_TRY(find_mapped_uses(self, source, first));
    }
    pt_map_clear(&self->wanted);
    for (size_t i = first; i < end; i++) {
        const followed_macro *followed = &self->macros.items[i];
        pt_string name = followed->macro->name;
        uint32_t line = pt_outline_line(&followed->source->outline, followed->macro->body.data);
        if (!followed->is_used && (followed->inner != NO_MACRO || is_code(followed)))
            PT_TRY_ALLOC(pt_map_add(&self->wanted, pt_hash(name.data, name.size), i));
        if (followed->is_used && !followed->is_used_where_it_counts) /* as when only tests use it */
            PT_TRY_ALLOC(PT_PUSH(&followed->source->reached, followed->macro->lines) &&
                         PT_PUSH(&followed->source->revived, (pt_line_range){line, line}));
    }
    PT_TRY(self->wanted.count ? pt_read_all_outlines(self->code, self->coverage) : NULL);
    for (size_t i = 0; self->wanted.count && i < self->code->sources.count; i++) {
        pt_outlined_source *source = self->code->sources.items[i];
        const pt_outline *outline = &source->outline;
        if (!source->is_unreadable)
            PT_TRY(find_named_uses(
                self, &(search){.source = source},
                pt_outline_lexer(outline, pt_source_whole(&outline->marks.source))));
    }
    return NULL;
}

pt_error *pt_follow_changed_macros(pt_changed_code *code, const pt_coverage *coverage,
                                   pt_placed_uses *changed_uses) {
    PT_SCOPED(free_follower) follower self = {code, coverage, .changed_uses = changed_uses};
    for (size_t i = 0; i < code->sources.count; i++) {
        pt_outlined_source *source = code->sources.items[i];
        pt_diff_cursor cursor = {0};
        for (size_t j = 0; j < source->outline.macros.count; j++)
            if (pt_has_changed_macro(source, &cursor, &source->outline.macros.items[j]))
                PT_TRY(follow(&self, source, &source->outline.macros.items[j], NO_MACRO));
    }
    size_t changed_count = self.macros.count;
    for (size_t first = 0, depth = 0; first < self.macros.count && depth < NESTING_LIMIT; depth++) {
        size_t end = self.macros.count;
        PT_TRY(find_uses(&self, first));
        first = end;
    }
    for (const followed_macro *next = self.macros.items; next < self.macros.items + changed_count;
         next++)
        if (!next->is_used && is_code(next))
            pt_note_unbuilt(next->source, PT_UNBUILT_MACRO, next->macro->lines.first);
    return NULL;
}
