/* Reading by a form from codes.h, and other ways to read any production. */
#include "base/demangle/grammar.h"

void pt_cxx_copy_until(pt_demangler *self, const char *end) {
    while (peek(self) && peek(self) != *end)
        copy_one(self);
    pt_expect_code(self, end);
}

void pt_cxx_skip(pt_demangler *self, reader *read) {
    pt_demangler_mark start = pt_demangler_here(self);
    read(self);
    pt_discard_text(self, start);
}

pt_shape pt_cxx_reread(pt_demangler *self, const char *start, const char *end, reader *read) {
    const char *at = self->at, *outer_end = self->end;
    bool was_rereading = self->is_rereading;
    if (!pt_demangler_descend(self))
        return plain;
    self->at = start;
    self->end = end;
    self->is_rereading = true;
    pt_shape shape = read(self);
    self->at = self->has_failed ? outer_end : at;
    self->end = outer_end;
    self->is_rereading = was_rereading;
    pt_demangler_ascend(self);
    return shape;
}

void pt_cxx_read_list(pt_demangler *self, reader *read, const char *end) {
    for (size_t start = self->text.count; !pt_take_code(self, end) && !self->has_failed;)
        read_item(self, start, read);
}

/* See codes.h. */
static void read_placeholder(pt_demangler *self, char letter) {
    pt_demangler_mark start = pt_demangler_here(self);
    switch (letter) {
    case 't':
        self->grammar->type(self);
        break;
    case 'e':
        self->grammar->expression(self);
        break;
    case 'o':
        self->grammar->operand(self);
        break;
    case 'n':
        self->grammar->plain_name(self);
        break;
    case 's':
        read_identifier(self);
        break;
    case 'u':
        self->grammar->simple_name(self);
        break;
    case 'l':
        pt_cxx_read_list(self, self->grammar->expression, "E");
        break;
    case 'a':
        pt_cxx_read_list(self, self->grammar->template_argument, "E");
        break;
    case 'f':
        self->grammar->encoding(self, WITH_RETURN_TYPE);
        break;
    case 'd':
        pt_cxx_copy_until(self, "_");
        break;
    case 'E':
        pt_expect_code(self, "E");
        break;
    default:
        pt_cxx_copy_until(self, letter == 'j' ? "_" : "E");
        pt_discard_text(self, start);
    }
}

void pt_cxx_follow(pt_demangler *self, const char *form) {
    for (; *form; form++) {
        pt_demangler_mark start = pt_demangler_here(self);
        if (*form != '%') {
            pt_append_text(self, (pt_string){form, 1});
        } else if (*++form != '!') {
            read_placeholder(self, *form);
        } else {
            read_placeholder(self, *++form);
            pt_discard_text(self, start);
        }
    }
}

bool pt_cxx_follow_listed(pt_demangler *self, const pt_code *table) {
    const pt_code *code = pt_take_listed_code(self, table);
    if (code)
        pt_cxx_follow(self, code->form);
    return code != NULL;
}
