/* What a source defines, by its text alone. Against a mapping, that shows what no binary holds. */
#ifndef PT_COVERAGE_OUTLINE_OUTLINE_H
#define PT_COVERAGE_OUTLINE_OUTLINE_H

#include "coverage/select/lexer.h"
#include "coverage/select/rules.h"

typedef struct {
    pt_string name, body;
    pt_line_range lines; /* of the body */
    bool is_excluded;    /* by the user, or because it cannot run */
} pt_definition;

typedef PT_VECTOR(pt_definition) pt_definitions;

/* A #define, or one rule of a macro_rules!. */
typedef struct {
    pt_string name, body;
    pt_line_range lines;
    pt_string pattern;             /* of a rule, with its brackets */
    size_t rule_index, rule_count; /* zero in C */
    bool has_parameters;
    bool is_conditional; /* under an #if that is no include guard */
} pt_macro;

/* What looks like the use of a macro outside all functions, where it may define some. */
typedef struct {
    pt_string name, arguments;
    pt_line_range lines;
    bool is_conditional; /* also under Rust's cfg */
} pt_outer_use;

/* Text that may be left out of the code around it, by what would show that it is not. */
typedef enum {
    PT_NO_STRETCH,
    PT_STRETCH_OF_LINES,     /* a line of code */
    PT_STRETCH_OF_LAMBDA,    /* a region that starts in it */
    PT_STRETCH_OF_ARGUMENTS, /* a C macro's use, which must lead to one that uses its parameters */
} pt_stretch_kind;

typedef struct {
    pt_stretch_kind kind;
    pt_string text;
    pt_line_range lines;
} pt_stretch;

/* The lists are in the order of the text, and leave out what is under `#if 0`. */
typedef struct {
    pt_source_file file;
    pt_marks marks; /* the text, and the rules' flags for all of its lines */
    pt_definitions functions;
    PT_VECTOR(pt_macro) macros;
    PT_VECTOR(pt_outer_use) uses;
    PT_VECTOR(pt_string) includes; /* the names between the quotes or brackets */
    PT_VECTOR(pt_stretch) stretches;
    bool is_fragment;    /* it has statements for a function that includes it */
    bool *has_statement; /* by line of a function: more than punctuation or comments */
} pt_outline;

/* Fills a zeroed outline, which must then stay in place. Free it after a failure too. */
pt_error *pt_outline_read(pt_outline *outline, const char *path, const pt_rules *rules);

/* The same for a text that is already in `outline->marks.source`. */
pt_error *pt_outline_text(pt_outline *outline, const char *path, const pt_rules *rules);

void pt_outline_free(pt_outline *outline);

/* Whether there is one that is not excluded, or a part of one. */
bool pt_has_functions(const pt_outline *outline);

/* The one whose definition holds the line, or NULL. */
const pt_macro *pt_macro_at(const pt_outline *outline, uint32_t line);

/*
 * namesake.c. Whether the model's functions and macros of `file` are those of another text, though
 * they may stand at the same places.
 */
bool pt_is_namesake(const pt_outline *outline, const pt_source_file *file);

static inline pt_lexer pt_outline_lexer(const pt_outline *outline, pt_string text) {
    return pt_lexer_on(text, pt_language_of(outline->file.path) == PT_LANGUAGE_RUST);
}

static inline uint32_t pt_outline_line(const pt_outline *outline, const char *at) {
    return pt_source_position(&outline->marks.source, at).line;
}

#endif
