/* Reading text that people wrote. */
#ifndef PT_BASE_TEXT_H
#define PT_BASE_TEXT_H

#include "base/bytes.h"

/* Splits at LF. Drops a UTF-8 byte-order mark at the start and a CR at the end of each line. */
typedef struct {
    pt_string rest;
    size_t number; /* of the line last returned, from 1 */
} pt_lines;

pt_lines pt_lines_of(pt_bytes text);

static inline bool pt_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/* Without ASCII white space at either end. */
static inline pt_string pt_trim(pt_string text) {
    while (text.size && pt_is_space(text.data[0]))
        text = (pt_string){text.data + 1, text.size - 1};
    while (text.size && pt_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* If `*text` starts with `prefix`, removes it and returns true. */
static inline bool pt_consume_prefix(pt_string *text, const char *prefix) {
    size_t size = strlen(prefix);
    if (size == 0)
        return true;
    if (size > text->size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = (pt_string){text->data + size, text->size - size};
    return true;
}

bool pt_ends_with(pt_string text, const char *suffix);
bool pt_contains(pt_string text, pt_string part);

/* Whether `word` is in `list`, whose words stand between spaces: " one two ". */
bool pt_is_listed(const char *list, pt_string word);

/* Splits at the first `separator`. Without one, returns false with all of `text` in `before`. */
static inline bool pt_split(pt_string text, char separator, pt_string *before, pt_string *after) {
    const char *found = text.size ? memchr(text.data, separator, text.size) : NULL;
    size_t size = found ? (size_t)(found - text.data) : text.size;
    *before = (pt_string){text.data, size};
    *after = found ? (pt_string){found + 1, text.size - size - 1} : (pt_string){"", 0};
    return found != NULL;
}

static inline bool pt_next_line(pt_lines *lines, pt_string *line) {
    if (lines->rest.size == 0)
        return false;
    pt_split(lines->rest, '\n', line, &lines->rest);
    if (line->size && line->data[line->size - 1] == '\r')
        line->size--;
    lines->number++;
    return true;
}

/* All of `text` as digits; false on anything else or on overflow. Base 0 honours 0x, 0b and 0. */
bool pt_parse_u64(pt_string text, unsigned base, uint64_t *value);

#endif
