#include "base/text.h"

pt_lines pt_lines_of(pt_bytes text) {
    pt_lines lines = {.rest = pt_string_of_bytes(text)};
    pt_consume_prefix(&lines.rest, "\xef\xbb\xbf");
    return lines;
}

bool pt_is_listed(const char *list, pt_string word) {
    pt_string rest = pt_string_of(*list ? list + 1 : list), listed;
    while (word.size && pt_split(rest, ' ', &listed, &rest))
        if (pt_string_equal(listed, word))
            return true;
    return false;
}

bool pt_ends_with(pt_string text, const char *suffix) {
    size_t size = strlen(suffix);
    return size == 0 ||
           (size <= text.size && memcmp(text.data + text.size - size, suffix, size) == 0);
}

bool pt_contains(pt_string text, pt_string part) {
    return part.size == 0 ||
           (part.size <= text.size && pt_memmem(text.data, text.size, part.data, part.size));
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
