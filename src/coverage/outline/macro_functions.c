/*
 * A function that a macro defines is mapped at the macro, and nothing says which use made it. Its
 * name does: it belongs to the use whose arguments spell the most of it. Uses that tie share it, so
 * doubt can only add functions to a change.
 */
#include "coverage/outline/definitions.h"
#include "coverage/outline/sources.h"

#include "base/hash.h"
#include "base/text.h"

#include <ctype.h>

enum { NESTING_LIMIT = 8, WORD_LIMIT = 32 };

/* A type's name says less than the function's own. */
enum { KEYWORD_SCORE = 1, NAME_SCORE = 100 };

typedef struct {
    const pt_coverage_function *function;
    pt_string name; /* demangled */
} named_function;

typedef struct {
    pt_outlined_source *source;
    const pt_macro *macro;
    const pt_outer_use *last_use; /* that led here */
    bool is_studied, defines_functions;
    PT_VECTOR(named_function) functions; /* in order of start */
} known_macro;

typedef struct {
    pt_string items[WORD_LIMIT];
    size_t count;
} word_list;

typedef struct {
    pt_changed_code *code;
    const pt_coverage *coverage;
    PT_VECTOR(known_macro) macros;
    PT_VECTOR(const pt_outer_use *) uses;
    pt_map macros_by_name, uses_by_name;
    pt_arena arena;

    /* The use that is being followed. */
    pt_placed_use placed;
    word_list words;
    PT_VECTOR(word_list) rivals; /* of the other uses of its macro */
    bool has_rivals, should_define, has_functions;
} matcher;

static void free_matcher(matcher *self) {
    for (size_t i = 0; i < self->macros.count; i++)
        PT_VECTOR_FREE(&self->macros.items[i].functions);
    PT_VECTOR_FREE(&self->macros);
    PT_VECTOR_FREE(&self->uses);
    PT_VECTOR_FREE(&self->rivals);
    pt_map_free(&self->macros_by_name);
    pt_map_free(&self->uses_by_name);
    pt_arena_free(&self->arena);
}

static uint64_t key_of(pt_string name) { return pt_hash(name.data, name.size); }

static pt_error *index_macros(matcher *self, pt_outlined_source *source) {
    const pt_outline *outline = &source->outline;
    for (size_t i = 0; i < outline->macros.count; i++)
        PT_TRY_ALLOC(
            pt_map_add(&self->macros_by_name, key_of(outline->macros.items[i].name),
                       self->macros.count) &&
            PT_PUSH(&self->macros, (known_macro){source, .macro = &outline->macros.items[i]}));
    return NULL;
}

/* Not before some functions have to be shared out, since it takes the text of every source. */
static pt_error *index_uses(matcher *self) {
    PT_TRY(pt_read_all_outlines(self->code, self->coverage));
    for (size_t i = 0; i < self->code->sources.count; i++) {
        const pt_outline *outline = &self->code->sources.items[i]->outline;
        for (size_t j = 0; j < outline->uses.count; j++)
            PT_TRY_ALLOC(pt_map_add(&self->uses_by_name, key_of(outline->uses.items[j].name),
                                    self->uses.count) &&
                         PT_PUSH(&self->uses, &outline->uses.items[j]));
    }
    return NULL;
}

static pt_lexer lexer_in(const known_macro *known) {
    return pt_lexer_in_macro(known->macro->body,
                             pt_language_of(known->source->path) == PT_LANGUAGE_RUST);
}

static pt_error *study(matcher *self, known_macro *known) {
    known->is_studied = true;
    pt_lexer lexer = lexer_in(known);
    known->defines_functions = pt_next_definition(&lexer, &(pt_definition){0});
    const pt_source_file *file = known->source->file;
    PT_SCOPED(pt_output_free) pt_output name = {0};
    for (size_t i = 0; file && i < file->group_count; i++) {
        const pt_function_group *group = &file->groups[i];
        if (!pt_range_holds(known->macro->lines, group->functions[0]->start.line))
            continue;
        for (size_t j = 0; j < group->count; j++) {
            name.size = 0;
            self->code->rules->put_name(NULL, group->functions[j], &name);
            PT_TRY(pt_output_finish(&name));
            const char *copy = pt_arena_string(&self->arena, pt_output_text(&name));
            PT_TRY_ALLOC(copy && PT_PUSH(&known->functions,
                                         (named_function){group->functions[j], {copy, name.size}}));
        }
    }
    return NULL;
}

static word_list words_of(const pt_outer_use *use) {
    word_list words = {0};
    pt_lexer lexer = pt_lexer_in_macro(use->arguments, false);
    for (pt_token token;
         words.count < WORD_LIMIT && (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        bool is_new = token.kind == PT_TOKEN_WORD || isdigit((uint8_t)token.text.data[0]);
        for (size_t i = 0; i < words.count; i++)
            is_new &= !pt_string_equal(words.items[i], token.text);
        if (is_new)
            words.items[words.count++] = token.text;
    }
    return words;
}

/* Between the parts of a name such as get_size, getSize or get2. */
static bool is_seam(char before, char after) {
    return !isalpha((uint8_t)before) || !islower((uint8_t)after);
}

static bool spells_part_of(pt_string word, pt_string name) {
    for (size_t i = 0; i + word.size <= name.size; i++)
        if (name.data[i] == word.data[0] && memcmp(name.data + i, word.data, word.size) == 0 &&
            (i == 0 || is_seam(name.data[i - 1], name.data[i])) &&
            is_seam(name.data[i + word.size - 1], name.data[i + word.size]))
            return true;
    return false;
}

static size_t score(const word_list *words, pt_string name) {
    size_t sum = 0;
    for (size_t i = 0; i < words->count; i++)
        if (spells_part_of(words->items[i], name))
            sum +=
                pt_is_listed(" bool char const double float int long short signed unsigned void ",
                             words->items[i])
                    ? KEYWORD_SCORE
                    : NAME_SCORE + words->items[i].size;
    return sum;
}

static pt_error *list_rivals(matcher *self) {
    PT_TRY(self->uses.count ? NULL : index_uses(self));
    self->has_rivals = true;
    self->rivals.count = 0;
    pt_map_search found = pt_map_find(&self->uses_by_name, key_of(self->placed.use->name));
    for (uint32_t i; pt_map_next(&found, &i);)
        PT_TRY_ALLOC(self->uses.items[i] == self->placed.use ||
                     PT_PUSH(&self->rivals, words_of(self->uses.items[i])));
    return NULL;
}

/* A use under a condition may have made nothing, so it gets only what no other use explains. */
static bool is_outdone(const matcher *self, pt_string name, size_t own_score) {
    for (size_t i = 0; i < self->rivals.count; i++)
        if (score(&self->rivals.items[i], name) + self->placed.use->is_conditional > own_score)
            return true;
    return false;
}

/* An lcov file has no regions to tell the functions' lines apart, only their counts. */
static pt_error *choose(matcher *self, const known_macro *known,
                        const pt_coverage_function *function) {
    pt_outlined_source *source = known->source;
    if (source->file->table) {
        self->has_functions |= function->count != 0;
        return NULL;
    }
    self->has_functions = true;
    bool is_narrowed = false;
    for (size_t i = 0; i < source->narrowed.count; i++)
        is_narrowed |= source->narrowed.items[i].first == known->macro->lines.first;
    PT_TRY_ALLOC(
        (is_narrowed || PT_PUSH(&source->narrowed, known->macro->lines)) &&
        PT_PUSH(&source->reached, (pt_line_range){function->start.line, function->end_line}));
    PT_TRY_ALLOC(pt_map_get(&source->chosen, function->index, &(uint32_t){0}) ||
                 pt_map_add(&source->chosen, function->index, 0));
    return NULL;
}

/* Among the functions from `first` up to `end`, which start at one place. */
static pt_error *choose_among(matcher *self, const known_macro *known, const named_function *first,
                              const named_function *end) {
    bool is_named = false;
    for (const named_function *next = first; next < end; next++) {
        size_t own = score(&self->words, next->name);
        if (!own || is_outdone(self, next->name, own))
            continue;
        is_named = true;
        PT_TRY(choose(self, known, next->function));
    }
    /* A lambda among a macro's arguments is mapped at the macro too. */
    for (const named_function *next = first; next < end && !is_named && known->defines_functions;
         next++)
        if (!score(&self->words, next->name) && !is_outdone(self, next->name, 0))
            PT_TRY(choose(self, known, next->function));
    return NULL;
}

static pt_error *choose_functions(matcher *self, const known_macro *known) {
    const named_function *first = known->functions.items, *last = first + known->functions.count;
    PT_TRY(self->has_rivals ? NULL : list_rivals(self));
    for (const named_function *end = first; first < last; first = end) {
        while (end < last &&
               pt_position_key(end->function->start) == pt_position_key(first->function->start))
            end++;
        PT_TRY(choose_among(self, known, first, end));
    }
    return NULL;
}

/* Goes through each macro that the text names, and those that it names in turn. */
static pt_error *expand(matcher *self, pt_lexer text, unsigned depth, bool is_sure) {
    for (pt_token token; (token = pt_next_token(&text)).kind != PT_TOKEN_END;) {
        pt_map_search found = pt_map_find(&self->macros_by_name, key_of(token.text));
        for (uint32_t i; pt_map_next(&found, &i);) {
            known_macro *known = &self->macros.items[i];
            if (known->last_use == self->placed.use ||
                !pt_shares_macros(known->source, self->placed.source) ||
                pt_is_left_out(known->source, known->macro->lines.first))
                continue;
            pt_rule_choice choice = pt_takes_rule(known->macro, text);
            if (!choice && known->macro->rule_count > 1)
                continue;
            known->last_use = self->placed.use;
            PT_TRY(known->is_studied ? NULL : study(self, known));
            bool stays_sure = is_sure && choice == PT_TAKES_RULE;
            self->should_define |= (stays_sure || self->placed.use->is_conditional) &&
                                   (known->functions.count ||
                                    (known->defines_functions && !known->macro->is_conditional));
            PT_TRY(known->functions.count ? choose_functions(self, known) : NULL);
            PT_TRY(depth < NESTING_LIMIT ? expand(self, lexer_in(known), depth + 1, stays_sure)
                                         : NULL);
        }
    }
    return NULL;
}

static pt_error *follow_use(matcher *self, pt_placed_use placed) {
    const pt_outer_use *use = placed.use;
    self->placed = placed;
    self->words = words_of(use);
    self->has_rivals = self->should_define = self->has_functions = false;
    const char *end = use->arguments.size ? use->arguments.data + use->arguments.size
                                          : use->name.data + use->name.size;
    pt_string text = {use->name.data, (size_t)(end - use->name.data)};
    PT_TRY(expand(self, pt_outline_lexer(&placed.source->outline, text), 0, true));
    bool is_measured = self->has_functions || !self->should_define;
    /* GCC maps such functions at the use, and rustc those whose bodies are arguments. */
    PT_TRY(is_measured ? NULL
                       : pt_is_measured(placed.source, self->coverage, use->lines, &is_measured));
    if (!is_measured)
        pt_note_unbuilt(placed.source, PT_UNBUILT_USE, use->lines.first);
    return NULL;
}

static bool has_macro_functions(const pt_source_file *file) {
    for (size_t i = 0; file && i < file->function_count; i++)
        if (file->functions[i]->use_key)
            return true;
    return false;
}

/* A list such as ops.def sees the macros of whatever includes it, and Rust's may be anywhere. */
static bool may_see_any_macro(const pt_outlined_source *source) {
    return pt_language_of(source->path) == PT_LANGUAGE_RUST ||
           (pt_is_header(source->path) && !source->outline.includes.count &&
            !source->outline.macros.count);
}

static pt_error *read_macros_in_sight(pt_changed_code *code, const pt_coverage *coverage,
                                      const pt_placed_uses *uses) {
    bool needs_all = false;
    for (size_t i = 0; i < uses->count; i++) {
        needs_all |= may_see_any_macro(uses->items[i].source);
        PT_TRY(pt_read_included(code, uses->items[i].source));
    }
    PT_TRY(needs_all ? pt_read_all_outlines(code, coverage) : NULL);
    for (size_t i = 0; i < code->sources.count; i++) {
        pt_outlined_source *source = code->sources.items[i];
        PT_TRY(needs_all ? pt_read_included(code, source) : NULL);
        PT_TRY(has_macro_functions(source->file) ? pt_read_outline(code, source) : NULL);
    }
    return NULL;
}

static int compare_uses(const void *a, const void *b) {
    return PT_COMPARE((uintptr_t)((const pt_placed_use *)a)->use,
                      (uintptr_t)((const pt_placed_use *)b)->use);
}

pt_error *pt_follow_changed_uses(pt_changed_code *code, const pt_coverage *coverage,
                                 pt_placed_uses *uses) {
    if (!uses->count)
        return NULL;
    PT_TRY(read_macros_in_sight(code, coverage, uses));
    PT_SCOPED(free_matcher) matcher self = {code, .coverage = coverage};
    for (size_t i = 0; i < code->sources.count; i++)
        PT_TRY(index_macros(&self, code->sources.items[i]));
    PT_SORT(uses, compare_uses);
    for (size_t i = 0; i < uses->count; i++)
        if (i == 0 || uses->items[i].use != uses->items[i - 1].use)
            PT_TRY(follow_use(&self, uses->items[i]));
    return NULL;
}
