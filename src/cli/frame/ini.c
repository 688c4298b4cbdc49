#include "cli/frame/ini.h"

#include "base/text.h"

#include <ini.h>

typedef struct {
    pt_lines lines;
    const char *section;
    pt_ini_entries *entries;
    pt_arena *arena;
    pt_error *error;
} ini_reader_state;

static pt_error *add_entry(ini_reader_state *self, const char *key, const char *value) {
    pt_ini_entry entry = {self->section, .line = self->lines.number};
    if (key)
        PT_TRY_ALLOC((entry.key = pt_arena_string(self->arena, pt_string_of(key))) &&
                     (entry.value = pt_arena_string(self->arena, pt_string_of(value))));
    PT_TRY_ALLOC(PT_PUSH(self->entries, entry));
    return NULL;
}

/* inih takes an indented line for more of the value before it, but people also indent keys. */
static bool is_indented_key(pt_string line) {
    pt_string key, value;
    bool is_key = pt_split(line, '=', &key, &value) && (key = pt_trim(key)).size;
    for (size_t i = 0; i < key.size; i++)
        is_key &=
            (key.data[i] >= 'a' && key.data[i] <= 'z') || key.data[i] == '-' || key.data[i] == '_';
    return is_key;
}

/* inih cuts a heading at 49 bytes and at its first bracket, which would change a glob. */
static pt_error *prepare_line(ini_reader_state *self, pt_string *line, size_t limit) {
    pt_string trimmed = pt_trim(*line), heading = trimmed;
    const char *end = trimmed.size ? pt_memrchr(trimmed.data, ']', trimmed.size) : NULL;
    if (end && line->data == trimmed.data && pt_consume_prefix(&heading, "[")) {
        heading.size = (size_t)(end - heading.data);
        PT_TRY_ALLOC(self->section = pt_arena_string(self->arena, pt_trim(heading)));
        *line = pt_string_of("[section]");
        return add_entry(self, NULL, NULL);
    }
    if (!trimmed.size || strchr("#;", trimmed.data[0]))
        line->size = 0;
    else if (is_indented_key(trimmed))
        *line = trimmed;
    /* Some releases of inih leave the comment in a continued line. */
    for (size_t i = 1; i < line->size; i++)
        line->size = line->data[i] == ';' && pt_is_space(line->data[i - 1]) ? i : line->size;
    if (line->size > limit)
        return pt_error_new(PT_ERROR_LIMIT, "line %zu: it is longer than the limit of %zu bytes",
                            self->lines.number, limit);
    return line->size && memchr(line->data, '\0', line->size)
               ? pt_error_new(PT_ERROR_MALFORMED,
                              "line %zu: this is no text; save the file as UTF-8",
                              self->lines.number)
               : NULL;
}

static char *next_line(char *buffer, int size, void *context) {
    ini_reader_state *self = context;
    pt_string line;
    if (self->error || !pt_next_line(&self->lines, &line) ||
        (self->error = prepare_line(self, &line, (size_t)size - sizeof "\n")))
        return NULL;
    memcpy(pt_mempcpy(buffer, line.data, line.size), "\n", sizeof "\n");
    return buffer;
}

static int take_entry(void *context, const char *section, const char *key, const char *value) {
    ini_reader_state *self = context;
    (void)section;
    if (key && value && !self->error)
        self->error = add_entry(self, key, value);
    return 1;
}

pt_error *pt_parse_ini(pt_bytes text, pt_arena *arena, pt_ini_entries *entries) {
    ini_reader_state self = {pt_lines_of(text), .entries = entries, .arena = arena};
    int bad_line = ini_parse_stream(next_line, &self, take_entry, &self);
    if (self.error || !bad_line)
        return self.error;
    return bad_line < 0 ? pt_error_no_memory()
                        : pt_error_new(PT_ERROR_MALFORMED,
                                       "line %d: expected [SECTION] or KEY = VALUE", bad_line);
}
