/* Expressions, as in template arguments and decltype. */
#include "base/demangle/grammar.h"

static void read_literal(pt_demangler *self) {
    if (pt_take_code(self, "_Z")) {
        pt_cxx_read_encoding(self, NAME_ALONE);
        pt_expect_code(self, "E");
        return;
    }
    if (pt_take_code(self, "b0E") || pt_take_code(self, "b1E")) {
        put(self, self->at[-2] == '1' ? "true" : "false");
        return;
    }
    char code = peek(self);
    const char *suffix = is_lower(code) ? pt_literal_suffixes[code - 'a'] : NULL;
    bool is_real = code >= 'd' && code <= 'g'; /* then the value is its bits, in hexadecimal */
    size_t start = self->text.count;
    if (suffix)
        self->at++;
    else
        pt_cxx_read_type(self);
    if (pt_take_code(self, "E"))
        return;
    if (!suffix) {
        pt_insert_text(self, start, "(");
        put(self, is_real ? ")[" : ")");
    }
    put(self, pt_take_code(self, "n") ? "-" : "");
    pt_cxx_copy_until(self, "E");
    put(self, suffix ? suffix : is_real ? "]" : "");
}

void pt_cxx_read_simple_name(pt_demangler *self) {
    if (pt_take_code(self, "dn")) {
        put(self, "~");
        (is_digit(peek(self)) ? read_identifier : pt_cxx_read_type)(self);
    } else if (is_digit(peek(self))) {
        read_identifier(self);
    } else {
        pt_take_code(self, "on");
        pt_cxx_read_operator(self);
    }
    if (peek(self) == 'I')
        pt_cxx_read_template_arguments(self, NULL);
}

static void read_unresolved_name(pt_demangler *self) {
    bool has_levels = pt_take_code(self, "N") || is_digit(peek(self));
    pt_demangler_mark start = pt_demangler_here(self);
    pt_shape shape = plain;
    if (is_digit(peek(self))) {
        pt_cxx_read_simple_name(self);
    } else if (is_at(self, 'S', "t") || !pt_cxx_read_leading_component(self, &shape)) {
        pt_cxx_read_type(self);
    } else {
        if (*start.at != 'S')
            pt_add_substitution(self, &start, shape, true);
        if (peek(self) == 'I')
            pt_cxx_read_template_arguments(self, NULL);
    }
    put(self, "::");
    while (has_levels && !pt_take_code(self, "E") && !self->has_failed) {
        pt_cxx_read_simple_name(self);
        put(self, "::");
    }
    pt_cxx_read_simple_name(self);
}

static void read_function_parameter(pt_demangler *self) {
    pt_demangler_mark start = pt_demangler_here(self);
    pt_cxx_copy_until(self, "p"); /* after how many functions out it is */
    pt_discard_text(self, start);
    pt_cxx_take_qualifiers(self);
    put(self, "{parm");
    pt_cxx_read_number_of_unnamed(self);
}

static void read_fold(pt_demangler *self) {
    char kind = self->at[1];
    self->at += 2;
    const pt_code *code = pt_take_listed_code(self, pt_operators);
    if (!code) {
        pt_demangler_fail(self);
        return;
    }
    pt_cxx_follow(self, kind == 'l' ? "(" : "(%o");
    put(self, kind == 'l' ? "" : code->form);
    put(self, "...");
    put(self, kind == 'r' ? "" : code->form);
    pt_cxx_follow(self, kind == 'r' ? ")" : "%o)");
}

static void read_new(pt_demangler *self) {
    put(self, "new ");
    if (!pt_take_code(self, "_")) {
        put(self, "(");
        pt_cxx_read_list(self, pt_cxx_read_expression, "_");
        put(self, ") ");
    }
    pt_cxx_read_type(self);
    if (!pt_take_code(self, "E"))
        pt_cxx_read_expression(self);
}

static pt_shape read_requirement(pt_demangler *self) {
    if (pt_take_code(self, "T"))
        return pt_cxx_read_type(self);
    if (!pt_take_code(self, "Q"))
        pt_expect_code(self, "X");
    pt_cxx_read_expression(self);
    pt_take_code(self, "N");
    return pt_take_code(self, "R") ? pt_cxx_read_plain_name(self) : plain;
}

static void read_requires_expression(pt_demangler *self, bool has_parameters) {
    put(self, "requires ");
    if (has_parameters)
        pt_cxx_read_parameters(self, "(");
    pt_expect_code(self, has_parameters ? "_" : "");
    put(self, "{");
    pt_cxx_read_list(self, read_requirement, "E");
    put(self, "}");
}

static void read_operation(pt_demangler *self) {
    const pt_code *code = pt_take_listed_code(self, pt_operators);
    if (!code || !code->operand_count) {
        pt_demangler_fail(self);
        return;
    }
    bool is_like_bracket = strcmp(code->form, ">") == 0;
    put(self, is_like_bracket ? "(" : "");
    if (code->operand_count == 2)
        pt_cxx_read_operand(self);
    put(self, code->form);
    pt_cxx_read_operand(self);
    put(self, is_like_bracket ? ")" : "");
}

static bool is_at_function_parameter(const pt_demangler *self) {
    return is_at(self, 'f', "p") || (is_at(self, 'f', "L") && is_digit(pt_peek_code(self, 2)));
}

static bool is_at_simple_name(const pt_demangler *self) {
    return is_digit(peek(self)) || is_at(self, 'o', "n") || is_at(self, 'd', "n");
}

pt_shape pt_cxx_read_expression(pt_demangler *self) {
    if (!pt_demangler_descend(self))
        return plain;
    if (pt_take_code(self, "L")) {
        read_literal(self);
    } else if (peek(self) == 'T') {
        pt_read_template_parameter(self);
    } else if (pt_take_code(self, "sr")) {
        read_unresolved_name(self);
    } else if (is_at_simple_name(self)) {
        pt_cxx_read_simple_name(self);
    } else if (pt_cxx_follow_listed(self, pt_expression_forms)) {
        /* The form has done it all. */
    } else if (is_at_function_parameter(self)) {
        read_function_parameter(self);
    } else if (is_at(self, 'f', "lrLR")) {
        read_fold(self);
    } else if (pt_take_code(self, "sp")) {
        pt_cxx_read_pack_expansion(self, pt_cxx_read_expression);
    } else if (pt_take_code(self, "cv")) {
        pt_cxx_follow(self, "(%t)");
        pt_cxx_follow(self, pt_take_code(self, "_") ? "(%l)" : "%o");
    } else if (pt_take_code(self, "nw") || pt_take_code(self, "na")) {
        read_new(self);
    } else if (pt_take_code(self, "rq") || pt_take_code(self, "rQ")) {
        read_requires_expression(self, self->at[-1] == 'Q');
    } else if (pt_take_code(self, "_SUBSTPACK_")) {
        put(self, "auto");
    } else {
        read_operation(self);
    }
    pt_demangler_ascend(self);
    return plain;
}

pt_shape pt_cxx_read_operand(pt_demangler *self) {
    size_t start = self->text.count;
    bool is_name = is_digit(peek(self)) || is_at(self, 's', "r") || is_at(self, 'L', "_");
    bool is_simple = is_at_function_parameter(self) || is_at(self, 'i', "l");
    pt_cxx_read_expression(self);
    if (!is_simple && (!is_name || last_written(self) == '>')) {
        pt_insert_text(self, start, "(");
        put(self, ")");
    }
    return plain;
}
