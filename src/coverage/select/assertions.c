/* Spares what no test can reach by design: the failing side of assertions, and unreachable places.
 */
#include "coverage/select/unreached.h"

#include "base/hash.h"
#include "base/text.h"

#include <ctype.h>

/* A bracket in a comment may never close, and each such one must not cost the whole file. */
enum { LONGEST_ASSERTION = 16 << 10 };
enum { DEEPEST_MARKER = 8 };

#define UNREACHABLE " unreachable __builtin_unreachable "

/* assert(0), assert(false && "why") and assert(!"why") only mark a place that is never reached. */
static bool always_fails(pt_lexer lexer) {
    pt_take_sign(&lexer, "!");
    pt_take_sign(&lexer, "([{");
    if (pt_take_sign(&lexer, "!"))
        return pt_peek_token(lexer).text.data[0] == '"';
    return pt_is_listed(" 0 false ", pt_next_token(&lexer).text) && pt_take_sign(&lexer, "),&");
}

static pt_lexer assertion_from(const pt_marks *marks, const char *at) {
    pt_lexer lexer = pt_lexer_from(marks, at);
    lexer.end = at + PT_MIN(lexer.end - at, LONGEST_ASSERTION);
    return lexer;
}

static pt_error *spare_use(pt_marks *marks, pt_paired_tokens *tokens, pt_token name,
                           const char *end, bool is_never_reached) {
    const pt_source_text *source = &marks->source;
    bool is_rust = pt_is_rust(marks);
    const char *reason =
        pt_arena_format(&marks->arena, "%.*s%s", PT_STRING_ARGS(name.text), is_rust ? "!" : "");
    PT_TRY_ALLOC(reason);
    const char *start = pt_start_of_path(source, name.text.data);
    pt_string spared = {start, (size_t)(end - start)};
    if (is_never_reached && !is_rust)
        PT_TRY(pt_follow_unreached_marker(marks, tokens, &spared, reason));
    PT_TRY(pt_exclude_text(marks, spared.data, spared.data + spared.size, PT_SPARES_CODE,
                           is_never_reached ? PT_LINE_SPARED : 0, reason));
    /* The lines of a failure's message. An assertion that no test reaches stays a miss. */
    pt_flag_lines(marks, pt_source_position(source, start).line + 1,
                  pt_source_position(source, end).line, PT_LINE_SPARED);
    return NULL;
}

static pt_error *spare_uses(pt_marks *marks, pt_paired_tokens *tokens, const char *stem,
                            const char *names, bool are_never_reached) {
    const pt_source_text *source = &marks->source;
    for (const char *at = source->text.items; (at = pt_source_find(source, at, stem));) {
        while (at > source->text.items && (isalnum((uint8_t)at[-1]) || at[-1] == '_'))
            at--;
        pt_lexer lexer = assertion_from(marks, at);
        pt_token name = pt_next_token(&lexer);
        pt_lexer after_name = lexer;
        at = lexer.at;
        if (!pt_is_word(name, names) || !pt_take_arguments(&lexer))
            continue;
        PT_TRY(spare_use(marks, tokens, name, lexer.at,
                         are_never_reached || always_fails(after_name)));
    }
    return NULL;
}

/* A file uses the same few macros over and over. These are the keys of some that are no markers. */
typedef struct {
    uint64_t keys[256];
} plain_macros;

/* Whether a macro comes to a marker such as assert(0) before it does anything else. */
static pt_error *is_unreached_marker(const pt_marks *marks, const pt_coverage_function *function,
                                     uint32_t part, plain_macros *plain, bool *is_marker) {
    const pt_region *first = function->regions + function->parts[part].first_region;
    const pt_region *end = function->regions + function->parts[part + 1].first_region;
    if (first == end)
        return NULL;
    uint64_t key =
        pt_hash_pair(function->parts[part].file->path_hash, pt_position_key(first->start));
    uint64_t *slot = &plain->keys[key >> 56];
    if (*slot == key)
        return NULL;
    const pt_source_text *source = NULL;
    PT_TRY(pt_find_macro_text(marks, function->parts[part].file, &source));
    const char *start = source ? pt_source_at(source, first->start) : NULL;
    const char *stop = source ? pt_source_at(source, first->end) : NULL;
    if (!start || !stop || stop < start)
        return NULL;
    pt_lexer lexer = pt_lexer_in_macro((pt_string){start, (size_t)(stop - start)}, false);
    pt_token token;
    while ((token = pt_next_token(&lexer)).kind != PT_TOKEN_END) {
        bool is_assertion = pt_is_word(token, " assert ");
        *is_marker = is_assertion ? always_fails(lexer) : pt_is_word(token, UNREACHABLE);
        if (*is_marker)
            return NULL;
        if (is_assertion ? !pt_take_arguments(&lexer)
                         : !pt_is_sign(token, "(){};,:") && !pt_is_word(token, " do void std "))
            break;
    }
    for (const pt_region *use = first; use < end && token.kind == PT_TOKEN_WORD && !*is_marker;
         use++)
        if (use->kind == PT_REGION_EXPANSION &&
            pt_source_at(source, use->start) == token.text.data &&
            function->parts[part].depth < DEEPEST_MARKER)
            PT_TRY(is_unreached_marker(marks, function, use->expanded_part, plain, is_marker));
    *slot = *is_marker ? 0 : key;
    return NULL;
}

/* Most macros are operands, and the character before them tells so without a look at the macro. */
static bool may_start_statement(const pt_source_text *source, const char *at) {
    while (at > source->text.items && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at > source->text.items && strchr("\n;{}):e", at[-1]);
}

/* The mapping says which definition of a project's own macro was in force. */
static pt_error *spare_own_markers(pt_marks *marks, pt_paired_tokens *tokens, plain_macros *plain,
                                   const pt_coverage_function *function) {
    for (uint32_t part = PT_MAIN_PART + 1; part < function->part_count; part++) {
        if (function->parts[part].depth != 1 || function->parts[part].site == PT_NO_SITE)
            continue;
        const char *at = pt_source_at(&marks->source, pt_site_of(function, part, function->start));
        if (!at || !may_start_statement(&marks->source, at))
            continue;
        bool is_marker = false;
        PT_TRY(is_unreached_marker(marks, function, part, plain, &is_marker));
        if (!is_marker)
            continue;
        pt_lexer lexer = assertion_from(marks, at);
        pt_token name = pt_next_token(&lexer);
        pt_take_arguments(&lexer);
        PT_TRY(spare_use(marks, tokens, name, lexer.at, true));
    }
    return NULL;
}

/* After the bracket that opens a macro's rules: whether each starts with `unreachable!`. */
static bool has_only_unreached_rules(pt_lexer lexer) {
    do {
        if (!pt_take_sign(&lexer, "([{") || !pt_skip_brackets(&lexer) ||
            !pt_take_operator(&lexer, "=>") || !pt_take_sign(&lexer, "([{"))
            return false;
        pt_lexer body = lexer;
        pt_token token;
        do
            token = pt_next_token(&body);
        while (pt_is_sign(token, "{:") || pt_is_word(token, " std core "));
        if (!pt_is_word(token, UNREACHABLE) || !pt_skip_brackets(&lexer))
            return false;
        pt_take_sign(&lexer, ";");
    } while (!pt_take_sign(&lexer, ")]}"));
    return true;
}

/* rustc's mappings do not lead to macros, so only those that the file defines, once, are known. */
static pt_error *spare_own_rust_markers(pt_marks *marks, pt_paired_tokens *tokens) {
    enum { MARKER_LIMIT = 8 };
    const pt_source_text *source = &marks->source;
    const char *at = source->text.items;
    for (size_t count = 0;
         count < MARKER_LIMIT && (at = pt_source_find(source, at, "macro_rules! ")); at++) {
        pt_lexer lexer = assertion_from(marks, at + strlen("macro_rules! "));
        pt_token word = pt_next_token(&lexer);
        pt_string name = word.text;
        if (word.kind != PT_TOKEN_WORD || !pt_take_sign(&lexer, "([{") ||
            !has_only_unreached_rules(lexer))
            continue;
        count++;
        const char *head =
            pt_arena_format(&marks->arena, "macro_rules! %.*s ", PT_STRING_ARGS(name));
        const char *stem = pt_arena_string(&marks->arena, name);
        PT_TRY_ALLOC(head && stem);
        if (pt_source_find(source, source->text.items, head) == at &&
            !pt_source_find(source, at + 1, head))
            PT_TRY(spare_uses(marks, tokens, stem, head + strlen("macro_rules!"), true));
    }
    return NULL;
}

pt_error *pt_spare_assertions(pt_marks *marks) {
    PT_SCOPED(pt_vector_release) pt_paired_tokens tokens = {0};
    PT_TRY(spare_uses(marks, &tokens, "assert",
                      " assert assert_eq assert_ne assert_matches debug_assert debug_assert_eq "
                      "debug_assert_ne debug_assert_matches ",
                      false));
    PT_TRY(spare_uses(marks, &tokens, "unreachable", UNREACHABLE, true));
    if (pt_is_rust(marks))
        return spare_own_rust_markers(marks, &tokens);
    const pt_source_file *file = marks->file;
    plain_macros plain = {0};
    for (const pt_function_group *group = file->groups; group < file->groups + file->group_count;
         group++)
        for (size_t i = 0; i < group->count; i++)
            if (i == 0 || group->functions[i]->shape_key != group->functions[i - 1]->shape_key)
                PT_TRY(spare_own_markers(marks, &tokens, &plain, group->functions[i]));
    return NULL;
}
