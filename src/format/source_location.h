/*
 * The strings in which compilers tell libomptarget about source code:
 *
 *     ;file;function;line;column;;      a construct
 *     ;expression;file;line;column;;    a mapped item, located at its declaration
 *     name                              a device global
 *
 * Nothing in them is escaped, so the numbers are found from the right.
 */
#ifndef PT_FORMAT_SOURCE_LOCATION_H
#define PT_FORMAT_SOURCE_LOCATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *data;
    size_t size;
} pt_location_text;

/* What is unknown is empty or zero. */
typedef struct {
    pt_location_text name; /* the function or the expression */
    pt_location_text file;
    uint32_t line;
    uint32_t column;
} pt_source_location;

typedef enum { PT_SOURCE_CONSTRUCT, PT_SOURCE_ITEM } pt_source_kind;

/* Removes the last field, and the semicolon before it, from `text`. */
static inline pt_location_text pt_source_take_last(pt_location_text *text) {
    size_t start = text->size;
    while (start && text->data[start - 1] != ';')
        start--;
    pt_location_text field = {text->data + start, text->size - start};
    text->size = start ? start - 1 : 0;
    return field;
}

/* Removes the first field, and the semicolon after it, from `text`. */
static inline pt_location_text pt_source_take_first(pt_location_text *text) {
    pt_location_text field = {text->data, 0};
    while (field.size < text->size && text->data[field.size] != ';')
        field.size++;
    size_t used = field.size + (field.size < text->size);
    *text = (pt_location_text){text->data + used, text->size - used};
    return field;
}

static inline uint32_t pt_source_number(pt_location_text field) {
    uint64_t value = 0;
    for (size_t i = 0; i < field.size; i++) {
        unsigned digit = (unsigned)(field.data[i] - '0');
        value = value * 10 + digit;
        if (digit > 9 || value > UINT32_MAX)
            return 0;
    }
    return (uint32_t)value;
}

/* Without -g, compilers write the word "unknown". */
static inline pt_location_text pt_source_unless_unknown(pt_location_text field) {
    static const char word[] = "unknown";
    if (field.size == sizeof word - 1 && __builtin_memcmp(field.data, word, field.size) == 0)
        field.size = 0;
    return field;
}

/* Accepts any text. `text.data` may be NULL. The result points into the text. */
static inline pt_source_location pt_parse_source_location(pt_location_text text,
                                                          pt_source_kind kind) {
    pt_source_location location = {{"", 0}, {"", 0}, 0, 0};
    if (!text.data || !text.size)
        return location;
    if (text.data[0] != ';') {
        location.name = text;
        return location;
    }
    pt_source_take_first(&text);
    for (int i = 0; i < 2 && text.size && text.data[text.size - 1] == ';'; i++)
        text.size--;

    size_t separators = 0;
    for (size_t i = 0; i < text.size; i++)
        separators += text.data[i] == ';';
    if (separators >= 3)
        location.column = pt_source_number(pt_source_take_last(&text));
    if (separators >= 2)
        location.line = pt_source_number(pt_source_take_last(&text));

    /* A path is likelier than a name to hold a semicolon, so it gets whatever is left over. */
    if (kind == PT_SOURCE_ITEM)
        location.name = pt_source_take_first(&text);
    else if (separators)
        location.name = pt_source_take_last(&text);
    location.file = pt_source_unless_unknown(text);
    if (!location.line)
        location.name = pt_source_unless_unknown(location.name);
    return location;
}

#endif
