#include "base/text.h"

pt_lines pt_lines_of(pt_bytes text) {
    pt_lines lines = {.rest = pt_string_of_bytes(text)};
    pt_consume_prefix(&lines.rest, "\xef\xbb\xbf");
    return lines;
}

bool pt_next_line(pt_lines *lines, pt_string *line) {
    if (lines->rest.size == 0)
        return false;
    pt_split(lines->rest, '\n', line, &lines->rest);
    if (line->size && line->data[line->size - 1] == '\r')
        line->size--;
    lines->number++;
    return true;
}

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

pt_string pt_trim(pt_string text) {
    while (text.size && is_space(text.data[0]))
        text = (pt_string){text.data + 1, text.size - 1};
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

bool pt_consume_prefix(pt_string *text, const char *prefix) {
    size_t size = strlen(prefix);
    if (size == 0)
        return true;
    if (size > text->size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = (pt_string){text->data + size, text->size - size};
    return true;
}

bool pt_ends_with(pt_string text, const char *suffix) {
    size_t size = strlen(suffix);
    return size == 0 ||
           (size <= text.size && memcmp(text.data + text.size - size, suffix, size) == 0);
}

bool pt_contains(pt_string text, pt_string part) {
    return part.size == 0 ||
           (part.size <= text.size && memmem(text.data, text.size, part.data, part.size));
}

bool pt_split(pt_string text, char separator, pt_string *before, pt_string *after) {
    const char *found = text.size ? memchr(text.data, separator, text.size) : NULL;
    size_t size = found ? (size_t)(found - text.data) : text.size;
    *before = (pt_string){text.data, size};
    *after = found ? (pt_string){found + 1, text.size - size - 1} : (pt_string){"", 0};
    return found != NULL;
}

static unsigned consume_base(pt_string *text) {
    if (text->size < 2 || text->data[0] != '0')
        return 10;
    if (pt_consume_prefix(text, "0x") || pt_consume_prefix(text, "0X"))
        return 16;
    return pt_consume_prefix(text, "0b") || pt_consume_prefix(text, "0B") ? 2 : 8;
}

static unsigned digit_value(char c) {
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a') + 10 : UINT8_MAX;
}

bool pt_parse_u64(pt_string text, unsigned base, uint64_t *value) {
    if (base == 0)
        base = consume_base(&text);
    uint64_t number = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = digit_value(text.data[i]);
        if (digit >= base || __builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    }
    *value = number;
    return text.size > 0;
}
