/* A whole C++ symbol. grammar.h describes the method. */
#include "base/demangle/demangle.h"
#include "base/demangle/grammar.h"

#include <errno.h>

enum { ROOM_LIMIT = 512 }; /* which is 4 MB of text */

static const pt_cxx_grammar grammar = {
    .template_argument = pt_cxx_read_template_argument,
    .encoding = pt_cxx_read_encoding,
    .name = pt_cxx_read_name,
    .plain_name = pt_cxx_read_plain_name,
    .type = pt_cxx_read_type,
    .simple_name = pt_cxx_read_simple_name,
    .expression = pt_cxx_read_expression,
    .operand = pt_cxx_read_operand,
};

/* Such as ".cold" or ".__uniq.123", which a compiler adds to its copy of a function. */
static void read_suffixes(pt_demangler *self) {
    while (pt_take_code(self, ".")) {
        put(self, " [clone .");
        while (peek(self) && (peek(self) != '.' || is_digit(pt_peek_code(self, 1))))
            copy_one(self);
        put(self, "]");
    }
}

static void read_symbol(pt_demangler *self, bool with_signature) {
    self->grammar = &grammar;
    bool is_block = pt_take_code(self, "__");
    pt_expect_code(self, "_Z");
    pt_cxx_read_encoding(self, with_signature ? WITH_RETURN_TYPE : NAME_ALONE);
    if (!with_signature)
        return;
    if (is_block) {
        pt_expect_code(self, "_block_invoke");
        put(self, "::{block");
        put(self, pt_take_code(self, "_") ? "#" : "");
        while (is_digit(peek(self)))
            copy_one(self);
        put(self, "}");
    }
    read_suffixes(self);
    if (self->at != self->end)
        pt_demangler_fail(self);
}

bool pt_demangle_cxx(pt_string symbol, bool with_signature, pt_output *output) {
    pt_string rest = symbol;
    if (!pt_consume_prefix(&rest, "_Z") && !pt_consume_prefix(&rest, "___Z"))
        return false;
    pt_demangler self;
    pt_demangler_room room;
    PT_SCOPED(pt_free_pointer) pt_demangler_room *rooms = NULL;
    pt_demangler_start(&self, symbol, &room, 1);
    read_symbol(&self, with_signature);
    for (size_t count = 8; self.lacks_room && count <= ROOM_LIMIT; count *= 8) {
        free(rooms);
        if (!(rooms = malloc(count * sizeof *rooms))) {
            output->error_number = ENOMEM;
            return false;
        }
        pt_demangler_start(&self, symbol, rooms, count);
        read_symbol(&self, with_signature);
    }
    if (!self.has_failed)
        pt_put_bytes(output, self.text.items, self.text.count);
    return !self.has_failed;
}
