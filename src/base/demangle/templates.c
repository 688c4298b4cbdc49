/* Template arguments and packs. */
#include "base/demangle/grammar.h"

void pt_cxx_skip_constraint(pt_demangler *self) {
    if (pt_take_code(self, "Q"))
        pt_cxx_skip(self, self->grammar->expression);
}

void pt_cxx_skip_parameter_declarations(pt_demangler *self) {
    while (is_at(self, 'T', "ykntp") && pt_demangler_descend(self)) {
        char kind = self->at[1];
        self->at += 2;
        if (kind == 'k' || kind == 'n') {
            pt_cxx_skip(self, kind == 'k' ? self->grammar->plain_name : self->grammar->type);
        } else if (kind == 't') {
            pt_cxx_skip_parameter_declarations(self);
            pt_cxx_skip_constraint(self);
            pt_expect_code(self, "E");
        }
        pt_demangler_ascend(self);
    }
}

pt_shape pt_cxx_read_template_argument(pt_demangler *self) {
    pt_cxx_skip_parameter_declarations(self);
    if (peek(self) == 'L')
        return self->grammar->expression(self);
    if (peek(self) != 'X' && peek(self) != 'J')
        return self->grammar->type(self);
    if (pt_demangler_descend(self)) {
        pt_cxx_follow(self, *self->at++ == 'X' ? "%e%E" : "%a");
        pt_demangler_ascend(self);
    }
    return plain;
}

static pt_shape read_and_save_element(pt_demangler *self) {
    size_t start = self->text.count;
    pt_shape shape = pt_cxx_read_template_argument(self);
    pt_add_template_argument(self, start, shape);
    return shape;
}

static pt_shape read_and_save_argument(pt_demangler *self) {
    pt_cxx_skip_parameter_declarations(self);
    if (!pt_take_code(self, "J"))
        return read_and_save_element(self);
    size_t pack = self->arguments.count;
    pt_add_template_argument(self, self->text.count, plain);
    pt_cxx_read_list(self, read_and_save_element, "E");
    if (!self->has_failed)
        self->arguments.items[pack].pack_size = (int)(self->arguments.count - pack - 1);
    return plain;
}

void pt_cxx_read_template_arguments(pt_demangler *self, pt_template_scope *scope) {
    bool was_in_conversion = self->is_in_conversion;
    size_t first = self->arguments.count;
    self->is_in_conversion = false;
    pt_expect_code(self, "I");
    if (last_written(self) == '<')
        put(self, " ");
    put(self, "<");
    for (size_t start = self->text.count; !pt_take_code(self, "E") && !self->has_failed;) {
        read_item(self, start, scope ? read_and_save_argument : pt_cxx_read_template_argument);
        pt_cxx_skip_constraint(self);
    }
    if (last_written(self) == '>')
        put(self, " ");
    put(self, ">");
    self->is_in_conversion = was_in_conversion;
    if (scope)
        *scope = (pt_template_scope){.first = (uint32_t)first, (uint32_t)self->arguments.count};
}

void pt_cxx_read_pack_expansion(pt_demangler *self, reader *read) {
    pt_demangler_mark start = pt_demangler_here(self);
    int outer_size = self->pack_size;
    pt_template_scope scope = {0, self->scope.first, self->scope.end, .is_expanding = true};
    pt_template_scope outer = pt_enter_template_scope(self, scope);
    self->pack_size = PT_NOT_A_PACK;
    read(self);
    int size = self->pack_size;
    if (size == PT_NOT_A_PACK)
        put(self, "...");
    else if (size == 0)
        pt_truncate_text(self, start.size);
    while (++scope.pack_index < size && !self->has_failed) {
        put(self, ", ");
        pt_enter_template_scope(self, scope);
        pt_cxx_reread(self, start.at, self->at, read);
    }
    self->scope = outer;
    self->pack_size = outer_size;
}
