/* Types. A declarator such as `*` goes between the head of a type and its tail. */
#include "base/demangle/grammar.h"

/* A pointer to a function or array needs parentheses. Returns the shape of the pointer. */
static pt_shape open_declarator(pt_demangler *self, pt_shape type) {
    if (type.kind != PT_SHAPE_FUNCTION && type.kind != PT_SHAPE_ARRAY)
        return (pt_shape){.tail_size = type.tail_size};
    pt_insert_text(self, declarator_place(self, type), type.kind == PT_SHAPE_ARRAY ? " ()" : "()");
    return (pt_shape){.tail_size = type.tail_size + 1};
}

static pt_shape read_pointer(pt_demangler *self) {
    pt_shape pointer = open_declarator(self, pt_cxx_read_type(self));
    pt_insert_text(self, declarator_place(self, pointer), "*");
    return pointer;
}

/* A reference to a reference collapses, and is an rvalue reference only if both are. */
static pt_shape read_reference(pt_demangler *self, pt_shape_kind kind) {
    pt_shape type = pt_cxx_read_type(self);
    if (type.kind == PT_SHAPE_LVALUE_REFERENCE || type.kind == kind)
        return type;
    pt_shape reference = open_declarator(self, type);
    size_t place = declarator_place(self, reference);
    if (type.kind == PT_SHAPE_RVALUE_REFERENCE)
        pt_erase_text(self, place - 1, place);
    else
        pt_insert_text(self, place, kind == PT_SHAPE_LVALUE_REFERENCE ? "&" : "&&");
    reference.kind = (uint8_t)kind;
    return reference;
}

static pt_shape read_member_pointer(pt_demangler *self) {
    size_t start = self->text.count;
    pt_cxx_follow(self, "%t::*");
    size_t class_end = self->text.count;
    pt_shape type = pt_cxx_read_type(self), pointer = open_declarator(self, type);
    if (pointer.tail_size == type.tail_size)
        pt_insert_text(self, declarator_place(self, pointer), " ");
    pt_swap_text(self, start, class_end, declarator_place(self, pointer));
    return pointer;
}

/* The size of an array or vector, between brackets, and then its element. */
static pt_shape read_dimension(pt_demangler *self, const char *open, const char *close,
                               bool is_array) {
    size_t start = self->text.count;
    put(self, open);
    if (!is_digit(peek(self)) && (is_array ? peek(self) != '_' : pt_take_code(self, "_")))
        self->grammar->expression(self);
    pt_cxx_copy_until(self, "_");
    put(self, close);
    size_t end = self->text.count;
    pt_shape element = pt_cxx_read_type(self);
    size_t place = declarator_place(self, element);
    pt_swap_text(self, start, end, place);
    if (element.kind == PT_SHAPE_ARRAY)
        pt_erase_text(self, place, place + 1); /* the space before its own bracket */
    size_t tail_size = self->text.count - place + (is_array ? end - start : 0);
    return (pt_shape){.tail_size = (uint32_t)tail_size,
                      .kind = is_array ? PT_SHAPE_ARRAY : PT_SHAPE_PLAIN,
                      .qualifiers = element.qualifiers};
}

static bool is_at_function_type(const pt_demangler *self) {
    return peek(self) == 'F' || is_at(self, 'D', "oOwx");
}

static pt_shape read_function_type(pt_demangler *self, unsigned qualifiers) {
    size_t start = self->text.count;
    if (pt_take_code(self, "Do"))
        put(self, " noexcept");
    else if (pt_take_code(self, "DO"))
        pt_cxx_follow(self, " noexcept(%e%E)");
    else if (pt_take_code(self, "Dw"))
        pt_cxx_follow(self, " throw(%a)");
    pt_take_code(self, "Dx");
    pt_expect_code(self, "F");
    pt_take_code(self, "Y");
    size_t exceptions_size = self->text.count - start;
    pt_shape result = pt_cxx_read_type(self);
    put(self, result.tail_size ? "" : " ");
    size_t place = declarator_place(self, result), result_end = self->text.count;
    pt_cxx_read_parameters(self, "(");
    pt_cxx_put_qualifiers(self, qualifiers | pt_cxx_take_reference_qualifier(self));
    pt_expect_code(self, "E");
    pt_swap_text(self, place, result_end, self->text.count);
    pt_swap_text(self, start, start + exceptions_size, declarator_place(self, result));
    return (pt_shape){.tail_size = (uint32_t)(self->text.count - place + exceptions_size),
                      .kind = PT_SHAPE_FUNCTION};
}

/* All the qualifiers of a type make one substitution, a vendor's included. */
static pt_shape read_qualified_type(pt_demangler *self) {
    size_t start = self->text.count;
    while (pt_take_code(self, "U"))
        pt_cxx_follow(self, " %s");
    size_t vendor_end = self->text.count;
    unsigned qualifiers = pt_cxx_take_qualifiers(self);
    pt_shape type = is_at_function_type(self) && start == vendor_end
                        ? read_function_type(self, qualifiers)
                        : pt_cxx_read_type(self);
    /* A qualifier means nothing to a function or reference that a parameter stands for. */
    if (type.kind == PT_SHAPE_PLAIN || type.kind == PT_SHAPE_ARRAY) {
        size_t place = declarator_place(self, type), end = self->text.count;
        pt_cxx_put_qualifiers(self, qualifiers & ~(unsigned)type.qualifiers);
        pt_swap_text(self, place, end, self->text.count);
        type.qualifiers |= (uint8_t)qualifiers;
    }
    pt_swap_text(self, start, vendor_end, declarator_place(self, type));
    return type;
}

static pt_shape read_compound_type(pt_demangler *self, name_facts *name) {
    char code = peek(self);
    if (is_digit(code) || code == 'N' || code == 'S' || code == 'Z')
        return pt_cxx_read_name(self, name);
    if (pt_take_code(self, "P"))
        return read_pointer(self);
    if (pt_take_code(self, "R"))
        return read_reference(self, PT_SHAPE_LVALUE_REFERENCE);
    if (pt_take_code(self, "O"))
        return read_reference(self, PT_SHAPE_RVALUE_REFERENCE);
    if (code == 'K' || code == 'V' || code == 'r' || is_at(self, 'U', "123456789"))
        return read_qualified_type(self);
    if (is_at_function_type(self))
        return read_function_type(self, 0);
    if (pt_take_code(self, "M"))
        return read_member_pointer(self);
    if (pt_take_code(self, "A"))
        return read_dimension(self, " [", "]", true);
    if (pt_take_code(self, "Dv"))
        return read_dimension(self, " __vector(", ")", false);
    if (pt_take_code(self, "Dp"))
        pt_cxx_read_pack_expansion(self, pt_cxx_read_type);
    else if (pt_take_code(self, "_SUBSTPACK_")) /* clang's, for a pack that it has lost track of */
        put(self, "auto");
    else if (!pt_cxx_follow_listed(self, pt_type_forms))
        return pt_cxx_read_name(self, name);
    return plain;
}

pt_shape pt_cxx_read_type(pt_demangler *self) {
    char code = peek(self);
    if (is_lower(code) && pt_builtin_types[code - 'a'].size) {
        pt_append_text(self, pt_builtin_types[*self->at++ - 'a']);
        return plain;
    }
    if (!pt_demangler_descend(self))
        return plain;
    pt_shape shape = plain;
    if (code != 'D' || !pt_cxx_follow_listed(self, pt_builtin_forms)) {
        pt_demangler_mark start = pt_demangler_here(self);
        name_facts name = {0};
        shape = read_compound_type(self, &name);
        if (!name.is_substitution)
            pt_add_substitution(self, &start, shape, true);
    }
    pt_demangler_ascend(self);
    return shape;
}
