/* Names: their components, substitutions, and those inside functions. */
#include "base/demangle/grammar.h"

void pt_cxx_read_number_of_unnamed(pt_demangler *self) {
    put(self, "#");
    pt_append_number(self, pt_take_index(self, 10) + 1);
    put(self, "}");
}

static pt_shape read_lambda(pt_demangler *self) {
    unsigned parameter_uses = self->parameter_uses;
    pt_template_scope outer = pt_enter_template_scope(self, (pt_template_scope){0});
    pt_cxx_skip_parameter_declarations(self);
    pt_cxx_skip_constraint(self);
    pt_cxx_read_parameters(self, "{lambda(");
    pt_cxx_skip_constraint(self);
    pt_expect_code(self, "E");
    self->scope = outer;
    self->parameter_uses = parameter_uses;
    pt_cxx_read_number_of_unnamed(self);
    return (pt_shape){.own_name = "{lambda}"};
}

static pt_shape read_conversion_type(pt_demangler *self) {
    bool was_in_conversion = self->is_in_conversion;
    self->is_in_conversion = true;
    self->grammar->type(self);
    self->is_in_conversion = was_in_conversion;
    return plain;
}

pt_shape pt_cxx_read_operator(pt_demangler *self) {
    put(self, "operator");
    const pt_code *code = pt_take_listed_code(self, pt_operators);
    if (code) {
        put(self, code->form);
    } else if (pt_take_code(self, "li")) {
        pt_cxx_follow(self, "\"\" %s");
    } else {
        pt_expect_code(self, "cv");
        put(self, " ");
        read_conversion_type(self);
    }
    return plain;
}

static void read_constructor(pt_demangler *self, const char *class_name) {
    bool is_inherited = is_at(self, 'C', "I");
    self->at += is_inherited ? 2 : 1;
    put(self, self->at[-1] == 'D' ? "~" : "");
    if (!class_name || !is_digit(peek(self))) {
        pt_demangler_fail(self);
        return;
    }
    self->at++;
    if (is_digit(*class_name)) {
        pt_cxx_reread(self, class_name, self->at, read_identifier);
    } else {
        put(self, class_name);
    }
    if (is_inherited)
        pt_cxx_skip(self, self->grammar->type);
}

static pt_shape read_unqualified_name(pt_demangler *self, pt_shape owner, name_facts *facts) {
    facts->is_template = facts->lacks_return_type = false;
    if (is_digit(peek(self)))
        return read_identifier(self);
    if (pt_take_code(self, "Ul"))
        return read_lambda(self);
    if (pt_take_code(self, "Ut") || pt_take_code(self, "Ub")) {
        put(self, self->at[-1] == 't' ? "{unnamed type" : "{block");
        pt_cxx_read_number_of_unnamed(self);
        return (pt_shape){.own_name = "{unnamed type}"};
    }
    if (pt_take_code(self, "DC")) {
        put(self, "[");
        pt_cxx_read_list(self, read_identifier, "E");
        put(self, "]");
        return plain;
    }
    facts->lacks_return_type = !is_lower(peek(self)) || is_at(self, 'c', "v");
    if (peek(self) != 'C' && peek(self) != 'D')
        return pt_cxx_read_operator(self);
    read_constructor(self, owner.own_name);
    return plain;
}

static pt_shape read_components(pt_demangler *self, name_facts *facts, bool is_nested);

static pt_shape read_prefix(pt_demangler *self) {
    return read_components(self, &(name_facts){0}, true);
}

static pt_shape read_substitution(pt_demangler *self) {
    pt_expect_code(self, "S");
    if (is_lower(peek(self)) && pt_abbreviations[*self->at - 'a'].brief) {
        const pt_abbreviation *name = &pt_abbreviations[*self->at++ - 'a'];
        bool is_owner = is_at(self, 'C', "12345") || is_at(self, 'D', "01245");
        put(self, is_owner ? name->full : name->brief);
        return (pt_shape){.own_name = name->own_name};
    }
    size_t index = pt_take_index(self, 36);
    if (index >= self->substitutions.count) {
        pt_demangler_fail(self);
        return plain;
    }
    const pt_substitution *earlier = &self->substitutions.items[index];
    if (earlier->scope && earlier->scope != self->scope.id)
        return pt_cxx_reread(self, earlier->start, earlier->end,
                             earlier->is_type ? self->grammar->type : read_prefix);
    self->parameter_uses += earlier->scope != 0;
    return pt_repeat_text(self, &earlier->text);
}

/*
 * In `operator T<int>`, the arguments are those of the operator, unless more pt_cxx_follow. This
 * looks ahead to tell.
 */
static bool are_arguments_of_conversion(pt_demangler *self) {
    pt_demangler_mark start = pt_demangler_here(self);
    size_t substitution_count = self->substitutions.count;
    pt_cxx_read_template_arguments(self, NULL);
    bool more_follow = peek(self) == 'I';
    pt_discard_text(self, start);
    self->at = self->has_failed ? self->end : start.at;
    self->substitutions.count = substitution_count;
    return !more_follow;
}

/* The type of a conversion template comes before the arguments that it refers to. */
static void read_conversion_arguments(pt_demangler *self, const pt_demangler_mark *conversion,
                                      pt_template_scope *scope) {
    const char *end = self->at;
    pt_discard_text(self, *conversion);
    pt_cxx_read_template_arguments(self, scope);
    size_t arguments_end = self->text.count;
    unsigned parameter_uses = self->parameter_uses;
    pt_template_scope outer = pt_enter_template_scope(self, *scope);
    pt_cxx_reread(self, conversion->at, end, pt_cxx_read_operator);
    self->scope = outer;
    self->parameter_uses = parameter_uses;
    pt_swap_text(self, conversion->size, arguments_end, self->text.count);
}

static void read_tags(pt_demangler *self) {
    while (pt_take_code(self, "B"))
        pt_cxx_follow(self, "[abi:%s]");
}

/* Takes what only tells names apart: internal linkage, a friend, or a lambda's variable. */
static inline bool skip_marker(pt_demangler *self) {
    if (peek(self) == 'W') {
        pt_demangler_mark start = pt_demangler_here(self);
        self->at += is_at(self, 'W', "P") ? 2 : 1;
        pt_take_identifier(self);
        pt_add_substitution(self, &start, (pt_shape){.kind = PT_SHAPE_MODULE}, false);
        return true;
    }
    return pt_take_code(self, "L") || pt_take_code(self, "F") || pt_take_code(self, "M");
}

bool pt_cxx_read_leading_component(pt_demangler *self, pt_shape *shape) {
    if (peek(self) == 'S') {
        *shape = read_substitution(self);
    } else if (peek(self) == 'T') {
        *shape = pt_read_template_parameter(self);
    } else if (is_at(self, 'D', "tT")) {
        self->at += 2;
        pt_cxx_follow(self, "decltype (%e%E)");
    } else {
        return false;
    }
    return true;
}

/* A nested name up to its E, or one component with its template arguments. */
static pt_shape read_components(pt_demangler *self, name_facts *facts, bool is_nested) {
    pt_demangler_mark start = pt_demangler_here(self), last = start;
    pt_shape shape = plain;
    bool is_conversion = false; /* the component at `last` */
    if (pt_take_code(self, "St"))
        put(self, "std");
    while (!self->has_failed) {
        char code = peek(self);
        bool is_leading = false;
        if (code == 'I' && self->at != start.at) {
            if (facts->is_of_function && is_conversion)
                read_conversion_arguments(self, &last, &facts->scope);
            else
                pt_cxx_read_template_arguments(self, facts->is_of_function ? &facts->scope : NULL);
            shape = (pt_shape){.own_name = shape.own_name};
            facts->is_template = true;
            is_conversion = false;
        } else if (!is_digit(code) && skip_marker(self)) {
            continue;
        } else if (is_digit(code) || !(is_leading = pt_cxx_read_leading_component(self, &shape))) {
            if (self->text.count > start.size)
                put(self, "::");
            last = pt_demangler_here(self);
            is_conversion = is_at(self, 'c', "v");
            shape = read_unqualified_name(self, shape, facts);
        } else if (shape.kind == PT_SHAPE_MODULE) {
            shape = plain;
            continue;
        }
        facts->is_substitution = code == 'S' && peek(self) != 'B';
        if (peek(self) == 'B') {
            read_tags(self);
            shape = (pt_shape){.own_name = shape.own_name};
        }
        if (is_nested ? !peek(self) || peek(self) == 'E' : code == 'I' || peek(self) != 'I')
            break;
        if (is_leading && !is_nested && self->is_in_conversion &&
            self->parameter_uses != start.parameter_uses && are_arguments_of_conversion(self))
            break;
        if (!facts->is_substitution)
            pt_add_substitution(self, &start, shape, false);
    }
    return shape;
}

static void skip_discriminator(pt_demangler *self) {
    if (is_at(self, '_', "0123456789"))
        self->at += 2;
    else if (is_at(self, '_', "_") && is_digit(pt_peek_code(self, 2)) && pt_take_code(self, "__"))
        pt_take_index(self, 10);
}

/* Something that is declared inside a function. */
static pt_shape read_local_name(pt_demangler *self, name_facts *facts) {
    bool was_in_conversion = self->is_in_conversion;
    pt_shape shape = plain;
    self->is_in_conversion = false;
    pt_cxx_read_encoding(self, WITH_PARAMETERS);
    self->is_in_conversion = was_in_conversion;
    pt_expect_code(self, "E");
    put(self, "::");
    if (is_at(self, 'd', "_0123456789") && pt_take_code(self, "d")) {
        put(self, "{default arg");
        pt_cxx_read_number_of_unnamed(self);
        put(self, "::");
    }
    if (peek(self) == 's' && !is_lower(pt_peek_code(self, 1)) && pt_take_code(self, "s")) {
        put(self, "string literal");
    } else if (pt_demangler_descend(self)) {
        shape.own_name = pt_cxx_read_name(self, facts).own_name;
        pt_demangler_ascend(self);
    }
    skip_discriminator(self);
    facts->is_substitution = false;
    return shape;
}

pt_shape pt_cxx_read_name(pt_demangler *self, name_facts *facts) {
    if (pt_take_code(self, "Z"))
        return read_local_name(self, facts);
    if (!pt_take_code(self, "N"))
        return read_components(self, facts, false);
    facts->has_explicit_object = pt_take_code(self, "H");
    facts->qualifiers = pt_cxx_take_qualifiers(self);
    facts->qualifiers |= pt_cxx_take_reference_qualifier(self);
    pt_shape shape = read_components(self, facts, true);
    pt_expect_code(self, "E");
    return shape;
}

pt_shape pt_cxx_read_plain_name(pt_demangler *self) {
    return pt_cxx_read_name(self, &(name_facts){0});
}
