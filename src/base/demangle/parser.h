/* The state of a C++ demangler: its place in the symbol, its text so far, and what it remembers. */
#ifndef PT_BASE_DEMANGLE_PARSER_H
#define PT_BASE_DEMANGLE_PARSER_H

#include "base/demangle/codes.h"
#include "base/vector.h"

typedef enum {
    PT_SHAPE_PLAIN,
    PT_SHAPE_FUNCTION,
    PT_SHAPE_ARRAY,
    PT_SHAPE_LVALUE_REFERENCE,
    PT_SHAPE_RVALUE_REFERENCE,
    PT_SHAPE_MODULE,
} pt_shape_kind;

/* What must be known of the type that ends the text, to build on it. */
typedef struct {
    const char *own_name; /* for a constructor: a C string, or an identifier after its length */
    uint32_t tail_size;   /* of what follows a declarator, such as ")(int)" in "void (*)(int)" */
    uint8_t kind;         /* pt_shape_kind */
    uint8_t qualifiers;
} pt_shape;

/* Text that a later part of the symbol may refer to. It stays in place until that is disturbed. */
typedef struct {
    uint32_t start, size; /* from the start of pt_demangler.text, which `moved` follows */
    pt_shape shape;
} pt_saved_text;

typedef struct {
    pt_saved_text text;
    const char *start, *end; /* in the symbol */
    uint32_t scope;          /* in which the text holds; 0 if it has no template parameter */
    bool is_type;            /* and not the first components of a name */
} pt_substitution;

enum { PT_NOT_A_PACK = -1 };

typedef struct {
    pt_saved_text text;
    int pack_size; /* a pack's elements follow it in the list */
} pt_template_argument;

/* What template parameters stand for. */
typedef struct {
    uint32_t id;
    uint32_t first, end; /* in pt_demangler.arguments */
    bool is_expanding;   /* a pack stands for one of its elements */
    int pack_index;
} pt_template_scope;

/*
 * Room for nearly every name, and small enough for the stack: threads that each called malloc for
 * each name would wait for one another. A name that needs more is read again with several of these.
 */
typedef struct {
    pt_substitution substitutions[128];
    pt_template_argument arguments[64];
    char text[8 << 10], moved[8 << 10];
} pt_demangler_room;

typedef struct {
    const struct pt_cxx_grammar *grammar;
    const char *at, *end;
    bool has_failed, lacks_room;
    unsigned depth;
    size_t work;

    /* These lie in the room, and never grow. */
    PT_VECTOR(char) text, moved;
    PT_VECTOR(pt_substitution) substitutions;
    PT_VECTOR(pt_template_argument) arguments;
    size_t saved_start, saved_end; /* around all the saved text that is still in place */

    pt_template_scope scope;
    uint32_t last_scope_id;
    unsigned parameter_uses; /* rises whenever text depends on the scope */
    int pack_size;           /* of the pack that the current expansion met */
    bool is_rereading;       /* so nothing is a new substitution */
    bool is_in_conversion;   /* the type of a conversion operator, outside template arguments */
} pt_demangler;

/* The start of something that is being read. */
typedef struct {
    const char *at;
    size_t size; /* of the text */
    unsigned parameter_uses;
} pt_demangler_mark;

void pt_demangler_start(pt_demangler *self, pt_string symbol, pt_demangler_room *rooms,
                        size_t room_count);

/* From here on the symbol seems to have ended, so no caller needs to check. */
static inline void pt_demangler_fail(pt_demangler *self) {
    self->has_failed = true;
    self->at = self->end;
}

static inline bool pt_demangler_has_room(pt_demangler *self, size_t needed, size_t capacity) {
    if (needed <= capacity)
        return true;
    self->lacks_room |= !self->has_failed;
    pt_demangler_fail(self);
    return false;
}

static inline void pt_append_text(pt_demangler *self, pt_string text) {
    size_t count = self->text.count;
    if (!pt_demangler_has_room(self, count + text.size, self->text.capacity))
        return;
    memcpy(self->text.items + count, text.data, text.size);
    self->text.count = count + text.size;
}

void pt_append_number(pt_demangler *self, size_t number);

/* Zero past the end. */
static inline char pt_peek_code(const pt_demangler *self, size_t ahead) {
    return ahead < (size_t)(self->end - self->at) ? self->at[ahead] : '\0';
}

static inline bool pt_take_code(pt_demangler *self, const char *code) {
    size_t size = 0;
    for (; code[size]; size++)
        if (pt_peek_code(self, size) != code[size])
            return false;
    self->at += size;
    return true;
}

static inline void pt_expect_code(pt_demangler *self, const char *code) {
    if (!pt_take_code(self, code))
        pt_demangler_fail(self);
}

/* The entry of `table` that comes next, or NULL. */
const pt_code *pt_take_listed_code(pt_demangler *self, const pt_code *table);

/* "_" is 0, and digits before it are one less than the index. */
size_t pt_take_index(pt_demangler *self, unsigned base);

/* A length, and that many bytes. */
pt_string pt_take_identifier(pt_demangler *self);

/* In bytes that are copied. A few references to references can make any amount of work. */
static inline bool pt_demangler_spend(pt_demangler *self, size_t work) {
    enum { WORK_LIMIT = 32 << 20 };
    self->work += work;
    if (self->work > WORK_LIMIT)
        pt_demangler_fail(self);
    return !self->has_failed;
}

/* These two bracket each step of recursion. */
static inline bool pt_demangler_descend(pt_demangler *self) {
    enum { DEPTH_LIMIT = 512, WORK_PER_STEP = 64 };
    if (self->depth == DEPTH_LIMIT)
        pt_demangler_fail(self);
    if (!pt_demangler_spend(self, WORK_PER_STEP))
        return false;
    self->depth++;
    return true;
}

static inline void pt_demangler_ascend(pt_demangler *self) { self->depth--; }

static inline pt_demangler_mark pt_demangler_here(const pt_demangler *self) {
    return (pt_demangler_mark){self->at, self->text.count, self->parameter_uses};
}

/* Copies the saved text out of the way. */
void pt_move_saved_text(pt_demangler *self);

static inline void pt_truncate_text(pt_demangler *self, size_t size) {
    if (size < self->saved_end)
        pt_move_saved_text(self);
    self->text.count = PT_MIN(self->text.count, size);
}

/* Takes back the text since `mark`. Its substitutions stay. */
static inline void pt_discard_text(pt_demangler *self, pt_demangler_mark mark) {
    pt_truncate_text(self, mark.size);
    self->parameter_uses = mark.parameter_uses;
}

/* Exchanges the text from `first` to `middle` with that from there to `end`. */
void pt_swap_text(pt_demangler *self, size_t first, size_t middle, size_t end);
void pt_insert_text(pt_demangler *self, size_t at, const char *text);
void pt_erase_text(pt_demangler *self, size_t first, size_t end);

/* Each saves the text from `start` on, so that pt_repeat_text can write it again. */
void pt_add_substitution(pt_demangler *self, const pt_demangler_mark *start, pt_shape shape,
                         bool is_type);
void pt_add_template_argument(pt_demangler *self, size_t start, pt_shape shape);
pt_shape pt_repeat_text(pt_demangler *self, const pt_saved_text *text);

/* Returns the scope to go back to. */
pt_template_scope pt_enter_template_scope(pt_demangler *self, pt_template_scope scope);

/* Reads a template parameter, and writes what it stands for. */
pt_shape pt_read_template_parameter(pt_demangler *self);

#endif
