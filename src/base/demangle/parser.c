#include "base/demangle/parser.h"

#include "base/output.h"

#include <assert.h>

enum { REPEAT_LIMIT = 32 << 10 }; /* each level of a nested type can double its text */

void pt_demangler_start(pt_demangler *self, pt_string symbol, pt_demangler_room *rooms,
                        size_t room_count) {
    *self = (pt_demangler){.at = symbol.data, .end = symbol.data + symbol.size, .last_scope_id = 1};
    self->scope.id = self->last_scope_id;
    self->saved_start = SIZE_MAX;
    self->substitutions.capacity = room_count * PT_COUNT_OF(rooms->substitutions);
    self->arguments.capacity = room_count * PT_COUNT_OF(rooms->arguments);
    self->text.capacity = room_count * sizeof rooms->text;
    self->moved.capacity = room_count * sizeof rooms->moved;
    self->substitutions.items = (void *)rooms;
    self->arguments.items = (void *)(self->substitutions.items + self->substitutions.capacity);
    self->text.items = (void *)(self->arguments.items + self->arguments.capacity);
    self->moved.items = self->text.items + self->text.capacity;
}

void pt_append_number(pt_demangler *self, size_t number) {
    char digits[PT_U64_DIGITS];
    pt_append_text(self, (pt_string){digits, (size_t)(pt_format_u64(digits, number) - digits)});
}

const pt_code *pt_take_listed_code(pt_demangler *self, const pt_code *table) {
    for (char first = pt_peek_code(self, 0); table->code[0]; table++)
        if (table->code[0] == first && pt_take_code(self, table->code))
            return table;
    return NULL;
}

static inline size_t take_number(pt_demangler *self, unsigned base) {
    const char *at = self->at;
    size_t number = 0;
    for (; at < self->end && number <= INT32_MAX / base; at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (digit > 9)
            digit = *at >= 'A' ? (unsigned)(*at - 'A' + 10) : base;
        if (digit >= base)
            break;
        number = number * base + digit;
    }
    self->at = at;
    return number;
}

size_t pt_take_index(pt_demangler *self, unsigned base) {
    if (pt_take_code(self, "_"))
        return 0;
    size_t number = take_number(self, base);
    pt_expect_code(self, "_");
    return number + 1;
}

pt_string pt_take_identifier(pt_demangler *self) {
    size_t size = take_number(self, 10);
    if (size == 0 || size > (size_t)(self->end - self->at)) {
        pt_demangler_fail(self);
        return pt_string_of("");
    }
    self->at += size;
    return (pt_string){self->at - size, size};
}

static void follow_move(const pt_demangler *self, pt_saved_text *text) {
    if (text->start < self->text.capacity)
        text->start += (uint32_t)(self->text.capacity + self->moved.count - self->saved_start);
}

void pt_move_saved_text(pt_demangler *self) {
    size_t size = self->saved_end - self->saved_start;
    if (!pt_demangler_spend(self, size + self->substitutions.count + self->arguments.count) ||
        !pt_demangler_has_room(self, self->moved.count + size, self->moved.capacity))
        return;
    memcpy(self->moved.items + self->moved.count, self->text.items + self->saved_start, size);
    for (size_t i = 0; i < self->substitutions.count; i++)
        follow_move(self, &self->substitutions.items[i].text);
    for (size_t i = 0; i < self->arguments.count; i++)
        follow_move(self, &self->arguments.items[i].text);
    self->moved.count += size;
    self->saved_start = SIZE_MAX;
    self->saved_end = 0;
}

/* After a failure the places may be wrong, and nothing is moved. */
void pt_swap_text(pt_demangler *self, size_t first, size_t middle, size_t end) {
    if (first == middle || middle == end || !pt_demangler_spend(self, end - first) ||
        !pt_demangler_has_room(self, self->text.count + (end - middle), self->text.capacity))
        return;
    assert(first < middle && middle < end && end <= self->text.count);
    if (first < self->saved_end)
        pt_move_saved_text(self);
    char *text = self->text.items, *spare = text + self->text.count;
    memcpy(spare, text + middle, end - middle);
    memmove(text + first + (end - middle), text + first, middle - first);
    memcpy(text + first, spare, end - middle);
}

void pt_insert_text(pt_demangler *self, size_t at, const char *text) {
    size_t end = self->text.count;
    pt_append_text(self, pt_string_of(text));
    pt_swap_text(self, at, end, self->text.count);
}

void pt_erase_text(pt_demangler *self, size_t first, size_t end) {
    pt_swap_text(self, first, end, self->text.count);
    pt_truncate_text(self, self->text.count - (end - first));
}

static inline pt_saved_text save_text(pt_demangler *self, size_t start, pt_shape shape) {
    self->saved_start = PT_MIN(self->saved_start, start);
    self->saved_end = self->text.count;
    return (pt_saved_text){(uint32_t)start, (uint32_t)(self->text.count - start), shape};
}

pt_shape pt_repeat_text(pt_demangler *self, const pt_saved_text *text) {
    if (text->size > REPEAT_LIMIT) {
        pt_append_text(self, pt_string_of("..."));
        return (pt_shape){.own_name = text->shape.own_name};
    }
    if (pt_demangler_spend(self, text->size))
        pt_append_text(self, (pt_string){self->text.items + text->start, text->size});
    return text->shape;
}

void pt_add_substitution(pt_demangler *self, const pt_demangler_mark *start, pt_shape shape,
                         bool is_type) {
    if (self->is_rereading || self->has_failed ||
        !pt_demangler_has_room(self, self->substitutions.count + 1, self->substitutions.capacity))
        return;
    pt_substitution *added = &self->substitutions.items[self->substitutions.count++];
    added->start = start->at;
    added->end = self->at;
    added->scope = self->parameter_uses == start->parameter_uses ? 0 : self->scope.id;
    added->is_type = is_type;
    added->text = save_text(self, start->size, shape);
}

void pt_add_template_argument(pt_demangler *self, size_t start, pt_shape shape) {
    if (self->has_failed ||
        !pt_demangler_has_room(self, self->arguments.count + 1, self->arguments.capacity))
        return;
    pt_template_argument *added = &self->arguments.items[self->arguments.count++];
    added->pack_size = PT_NOT_A_PACK;
    added->text = save_text(self, start, shape);
}

pt_template_scope pt_enter_template_scope(pt_demangler *self, pt_template_scope scope) {
    pt_template_scope outer = self->scope;
    self->scope = scope;
    self->scope.id = ++self->last_scope_id;
    return outer;
}

static pt_shape put_pack(pt_demangler *self, const pt_template_argument *pack) {
    if (self->scope.is_expanding) {
        self->pack_size = pack->pack_size;
        if (self->scope.pack_index < pack->pack_size)
            return pt_repeat_text(self, &pack[1 + self->scope.pack_index].text);
    }
    for (int i = 0; i < pack->pack_size && pt_demangler_spend(self, 1); i++) {
        pt_append_text(self, pt_string_of(i ? ", " : ""));
        pt_repeat_text(self, &pack[1 + i].text);
    }
    return (pt_shape){0};
}

/* One that has no argument, such as a generic lambda's, is called "auto:1". */
pt_shape pt_read_template_parameter(pt_demangler *self) {
    pt_expect_code(self, "T");
    bool is_of_inner_template = pt_take_code(self, "L");
    if (is_of_inner_template)
        pt_take_index(self, 10);
    size_t index = pt_take_index(self, 10), place = self->scope.first;
    self->parameter_uses++;
    for (size_t i = 0; i < index && place < self->scope.end && pt_demangler_spend(self, 1); i++)
        place += 1 + (size_t)PT_MAX(self->arguments.items[place].pack_size, 0);
    if (is_of_inner_template || place >= self->scope.end || self->has_failed) {
        pt_append_text(self, pt_string_of("auto:"));
        pt_append_number(self, index + 1);
        return (pt_shape){0};
    }
    const pt_template_argument *argument = &self->arguments.items[place];
    return argument->pack_size == PT_NOT_A_PACK ? pt_repeat_text(self, &argument->text)
                                                : put_pack(self, argument);
}
