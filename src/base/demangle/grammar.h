/*
 * The grammar of the Itanium C++ ABI's mangling, by recursive descent. libiberty cannot read what
 * clang 18 and later write for constrained templates, nor most conversion templates, and it takes
 * longer over the names of a C++ project than all the rest of a report.
 *
 * There is no syntax tree. Text is written as the symbol is read, and moved where C++ has another
 * order, as for return types and pointers to functions. A symbol refers back to its earlier types
 * and prefixes by number; such a substitution is a copy of the text that was written then. Only one
 * that holds a template parameter can mean something else by now, in another function's signature
 * or for the next element of a pack. That one is read again from the symbol.
 *
 * The productions call each other in a circle. A file calls directly into those that are listed
 * before it below, and reaches the later ones through pt_cxx_grammar.
 *
 * Constraints and the declarations of template parameters are read, but not shown.
 */
#ifndef PT_BASE_DEMANGLE_GRAMMAR_H
#define PT_BASE_DEMANGLE_GRAMMAR_H

#include "base/demangle/parser.h"
#include "base/text.h"

enum { CONST = 1, VOLATILE = 2, RESTRICT = 4, LVALUE_ONLY = 8, RVALUE_ONLY = 16 };

/* What a name tells of the signature after it. */
typedef struct {
    bool is_of_function; /* set by the caller: parameters will refer to its template arguments */
    pt_template_scope scope;
    bool is_template, lacks_return_type, has_explicit_object;
    bool is_substitution; /* and nothing more */
    unsigned qualifiers;
} name_facts;

typedef enum { NAME_ALONE, WITH_PARAMETERS, WITH_RETURN_TYPE } function_style;

typedef pt_shape reader(pt_demangler *self);

typedef struct pt_cxx_grammar {
    pt_shape (*template_argument)(pt_demangler *self);
    void (*encoding)(pt_demangler *self, function_style style);
    pt_shape (*name)(pt_demangler *self, name_facts *facts);
    pt_shape (*plain_name)(pt_demangler *self);
    pt_shape (*type)(pt_demangler *self);
    void (*simple_name)(pt_demangler *self);
    pt_shape (*expression)(pt_demangler *self);
    pt_shape (*operand)(pt_demangler *self);
} pt_cxx_grammar;

static const pt_shape plain = {0};

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline char peek(const pt_demangler *self) { return pt_peek_code(self, 0); }

/* Whether `first` comes next, and then one of `seconds`. */
static inline bool is_at(const pt_demangler *self, char first, const char *seconds) {
    if (peek(self) != first)
        return false;
    while (*seconds && *seconds != pt_peek_code(self, 1))
        seconds++;
    return *seconds;
}

static inline void put(pt_demangler *self, const char *text) {
    pt_append_text(self, pt_string_of(text));
}

static inline void copy_one(pt_demangler *self) {
    pt_append_text(self, (pt_string){self->at++, 1});
}

static inline char last_written(const pt_demangler *self) {
    return self->text.count ? self->text.items[self->text.count - 1] : '\0';
}

/* One item of the list that starts at `start`. An empty pack gets no comma. */
static inline void read_item(pt_demangler *self, size_t start, reader *read) {
    size_t before = self->text.count;
    if (before > start)
        put(self, ", ");
    size_t after = self->text.count;
    read(self);
    if (self->text.count == after)
        pt_truncate_text(self, before);
}

static inline pt_shape read_identifier(pt_demangler *self) {
    pt_shape shape = {.own_name = self->at};
    pt_string name = pt_take_identifier(self), rest = name;
    if (pt_consume_prefix(&rest, "_GLOBAL__N"))
        put(self, "(anonymous namespace)");
    else
        pt_append_text(self, name);
    return self->has_failed ? plain : shape;
}

/* Where a declarator goes in the type that ends the text. */
static inline size_t declarator_place(const pt_demangler *self, pt_shape type) {
    return self->text.count - type.tail_size;
}

/* forms.c */
/* Copies the symbol up to `end`, which is taken too. */
void pt_cxx_copy_until(pt_demangler *self, const char *end);
void pt_cxx_skip(pt_demangler *self, reader *read);
pt_shape pt_cxx_reread(pt_demangler *self, const char *start, const char *end, reader *read);
void pt_cxx_read_list(pt_demangler *self, reader *read, const char *end);
void pt_cxx_follow(pt_demangler *self, const char *form);
bool pt_cxx_follow_listed(pt_demangler *self, const pt_code *table);

/* templates.c */
void pt_cxx_skip_constraint(pt_demangler *self);
void pt_cxx_skip_parameter_declarations(pt_demangler *self);
pt_shape pt_cxx_read_template_argument(pt_demangler *self);
/* Saves them for `scope`, unless that is NULL. */
void pt_cxx_read_template_arguments(pt_demangler *self, pt_template_scope *scope);
/* The pattern is read once for each element of the pack in it. */
void pt_cxx_read_pack_expansion(pt_demangler *self, reader *read);

/* functions.c */
unsigned pt_cxx_take_qualifiers(pt_demangler *self);
unsigned pt_cxx_take_reference_qualifier(pt_demangler *self);
void pt_cxx_put_qualifiers(pt_demangler *self, unsigned qualifiers);
void pt_cxx_read_parameters(pt_demangler *self, const char *opening);
void pt_cxx_read_encoding(pt_demangler *self, function_style style);

/* names.c */
void pt_cxx_read_number_of_unnamed(pt_demangler *self);
pt_shape pt_cxx_read_operator(pt_demangler *self);
/* A component that is a whole type, and so can only come first. */
bool pt_cxx_read_leading_component(pt_demangler *self, pt_shape *shape);
pt_shape pt_cxx_read_name(pt_demangler *self, name_facts *facts);
pt_shape pt_cxx_read_plain_name(pt_demangler *self);

/* types.c */
pt_shape pt_cxx_read_type(pt_demangler *self);

/* expressions.c */
/* A name that could not be looked up before instantiation. It makes no substitution. */
void pt_cxx_read_simple_name(pt_demangler *self);
pt_shape pt_cxx_read_expression(pt_demangler *self);
pt_shape pt_cxx_read_operand(pt_demangler *self);

#endif
