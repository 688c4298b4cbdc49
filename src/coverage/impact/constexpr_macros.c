#include "coverage/impact/constexpr_macros.h"

#include "base/hash.h"
#include "base/text.h"
#include "coverage/select/lexer.h"
#include "os/file.h"

bool pt_looks_like_macro(pt_string word) {
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] >= 'a' && word.data[i] <= 'z')
            return false;
    return word.size > 1;
}

/* This also knows the macros of other projects, such as BOOST_CONSTEXPR. */
static bool says_constexpr(pt_string word) {
    static const char *const parts[] = {"constexpr", "consteval", "CONSTEXPR", "CONSTEVAL"};
    for (size_t i = 0; i < PT_COUNT_OF(parts); i++)
        if (pt_contains(word, pt_string_of(parts[i])))
            return true;
    return false;
}

typedef struct {
    PT_VECTOR(uint64_t) defined, found; /* hashes of names */
    pt_map users;                       /* from a word to the places in `defined` that have it */
} search;

static void free_search(search *self) {
    PT_VECTOR_FREE(&self->defined);
    PT_VECTOR_FREE(&self->found);
    pt_map_free(&self->users);
}

static pt_error *add_definition(search *self, pt_string name, pt_string body) {
    uint64_t key = pt_hash(name.data, name.size);
    PT_TRY_ALLOC(PT_PUSH(&self->defined, key));
    /* A macro such as TEST declares other things first. Only the last goes with what follows. */
    pt_lexer lexer = pt_lexer_in_macro(body, false), last = lexer;
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;)
        last = pt_is_sign(token, ";") ? lexer : last;
    lexer = last;
    for (pt_token word; (word = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        if (word.kind == PT_TOKEN_WORD && says_constexpr(word.text))
            PT_TRY_ALLOC(PT_PUSH(&self->found, key));
        else if (word.kind == PT_TOKEN_WORD && pt_looks_like_macro(word.text))
            PT_TRY_ALLOC(pt_map_add(&self->users, pt_hash(word.text.data, word.text.size),
                                    self->defined.count - 1));
    }
    return NULL;
}

static pt_error *add_source(search *self, const char *path) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes text;
    PT_TRY(pt_read_file(path, &scratch, &text));
    pt_lexer lexer = pt_lexer_on(pt_lines_of(text).rest, false);
    pt_string name, body;
    for (pt_token token; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;)
        if (token.kind == PT_TOKEN_DIRECTIVE && pt_read_define(token, &name, &(bool){false}, &body))
            PT_TRY(add_definition(self, name, body));
    return NULL;
}

static pt_error *load(pt_constexpr_macros *macros) {
    PT_SCOPED(free_search) search self = {0};
    macros->is_loaded = true;
    PT_TRY(pt_load_include_graph(macros->sources, macros->root));
    for (size_t i = 0; i < macros->sources->paths.count; i++)
        PT_TRY(add_source(&self, macros->sources->paths.items[i]));
    for (size_t i = 0; i < self.found.count; i++) {
        if (pt_map_get(&macros->names, self.found.items[i], &(uint32_t){0}))
            continue;
        PT_TRY_ALLOC(pt_map_add(&macros->names, self.found.items[i], 0));
        pt_map_search users = pt_map_find(&self.users, self.found.items[i]);
        for (uint32_t user; pt_map_next(&users, &user);)
            PT_TRY_ALLOC(PT_PUSH(&self.found, self.defined.items[user]));
    }
    return NULL;
}

pt_error *pt_may_mean_constexpr(pt_constexpr_macros *macros, pt_string word, bool *may) {
    *may = says_constexpr(word);
    if (*may || !pt_looks_like_macro(word))
        return NULL;
    PT_TRY(macros->root && !macros->is_loaded ? load(macros) : NULL);
    *may =
        !macros->root || pt_map_get(&macros->names, pt_hash(word.data, word.size), &(uint32_t){0});
    return NULL;
}
