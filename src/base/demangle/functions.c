/* A function's name with its signature, which the ABI calls an encoding. */
#include "base/demangle/grammar.h"

unsigned pt_cxx_take_qualifiers(pt_demangler *self) {
    unsigned qualifiers = pt_take_code(self, "r") ? RESTRICT : 0;
    qualifiers |= pt_take_code(self, "V") ? VOLATILE : 0;
    return qualifiers | (pt_take_code(self, "K") ? CONST : 0);
}

unsigned pt_cxx_take_reference_qualifier(pt_demangler *self) {
    return pt_take_code(self, "R") ? LVALUE_ONLY : pt_take_code(self, "O") ? RVALUE_ONLY : 0;
}

void pt_cxx_put_qualifiers(pt_demangler *self, unsigned qualifiers) {
    static const char *const words[] = {" const", " volatile", " restrict", " &", " &&"};
    for (size_t i = 0; qualifiers >> i; i++)
        if (qualifiers >> i & 1)
            put(self, words[i]);
}

static bool ends_parameters(const pt_demangler *self) {
    char c = peek(self);
    return !c || c == 'E' || c == '.' || c == 'Q' || (c == '_' && !is_at(self, '_', "S")) ||
           ((c == 'R' || c == 'O') && pt_peek_code(self, 1) == 'E');
}

void pt_cxx_read_parameters(pt_demangler *self, const char *opening) {
    put(self, opening);
    pt_take_code(self, "v");
    for (size_t start = self->text.count; !ends_parameters(self);)
        read_item(self, start, self->grammar->type);
    put(self, ")");
}

static void read_signature(pt_demangler *self, size_t name_start, const name_facts *name,
                           function_style style) {
    pt_shape result = plain;
    bool has_result = name->is_template && !name->lacks_return_type;
    if (has_result && style == WITH_RETURN_TYPE) {
        size_t name_end = self->text.count;
        result = self->grammar->type(self);
        put(self, result.tail_size ? "" : " ");
        pt_swap_text(self, name_start, name_end, declarator_place(self, result));
    } else if (has_result) {
        pt_cxx_skip(self, self->grammar->type);
    }
    size_t place = declarator_place(self, result), start = self->text.count;
    pt_cxx_read_parameters(self, name->has_explicit_object ? "(this " : "(");
    pt_cxx_put_qualifiers(self, name->qualifiers);
    pt_swap_text(self, place, start, self->text.count);
    pt_cxx_skip_constraint(self);
}

void pt_cxx_read_encoding(pt_demangler *self, function_style style) {
    if (!pt_demangler_descend(self))
        return;
    if (!(is_at(self, 'G', "V") || peek(self) == 'T') ||
        !pt_cxx_follow_listed(self, pt_special_names)) {
        size_t start = self->text.count, argument_count = self->arguments.count;
        name_facts name = {.is_of_function = true};
        self->grammar->name(self, &name);
        unsigned parameter_uses = self->parameter_uses;
        int pack_size = self->pack_size;
        pt_template_scope outer = pt_enter_template_scope(self, name.scope);
        pt_demangler_mark name_end = pt_demangler_here(self);
        if (!ends_parameters(self))
            read_signature(self, start, &name, style);
        if (style == NAME_ALONE)
            pt_discard_text(self, name_end);
        self->scope = outer;
        self->pack_size = pack_size;
        self->parameter_uses = parameter_uses;
        self->arguments.count = argument_count;
    }
    pt_demangler_ascend(self);
}
