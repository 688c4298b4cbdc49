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
bool pt_next_line(pt_lines *lines, pt_string *line);

/* Without ASCII white space at either end. */
pt_string pt_trim(pt_string text);

/* If `*text` starts with `prefix`, removes it and returns true. */
bool pt_consume_prefix(pt_string *text, const char *prefix);
bool pt_ends_with(pt_string text, const char *suffix);
bool pt_contains(pt_string text, pt_string part);

/* Splits at the first `separator`. Without one, returns false with all of `text` in `before`. */
bool pt_split(pt_string text, char separator, pt_string *before, pt_string *after);

/* All of `text` as digits; false on anything else or on overflow. Base 0 honours 0x, 0b and 0. */
bool pt_parse_u64(pt_string text, unsigned base, uint64_t *value);

#endif
