/* Versions of a source: making one from another and a diff, and finding where two differ. */
#ifndef PT_COVERAGE_IMPACT_TEXTS_H
#define PT_COVERAGE_IMPACT_TEXTS_H

#include "coverage/select/diff.h"
#include "coverage/select/lexer.h"

#define PT_ALL_LINES ((pt_line_range){0, UINT32_MAX})

typedef struct {
    pt_token token;
    pt_position start;
} pt_placed_token;

/* Zero-initialise it, and fill in `source`. */
typedef struct {
    pt_source_text source;
    PT_VECTOR(pt_placed_token) tokens; /* the last is a PT_TOKEN_END */
    PT_VECTOR(uint32_t) first_tokens;  /* by line, up to one past the last */
    PT_VECTOR(uint64_t) line_keys;     /* by line: a hash of its text and its tokens */
} pt_lexed_text;

void pt_lexed_text_free(pt_lexed_text *text);

/* `path` tells the language. Does nothing if the text has its tokens. */
pt_error *pt_lex_text(pt_lexed_text *text, const char *path);

/* Lines from 1; the ends are exclusive. */
typedef struct {
    uint32_t old_first, old_end, new_first, new_end;
} pt_hunk;

typedef PT_VECTOR(pt_hunk) pt_hunks;

/* Lexes both. Outside the hunks that it appends, their lines and tokens are the same. */
pt_error *pt_compare_texts(pt_lexed_text *before, pt_lexed_text *after, const char *path,
                           pt_hunks *hunks);

/*
 * If `text` is one side of the change, as far as the diff shows it, makes `other` the other side
 * and sets `*fits`.
 */
pt_error *pt_find_other_side(const pt_changed_file *change, const pt_source_text *text,
                             pt_source_text *other, bool *fits);

#endif
