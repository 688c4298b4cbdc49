#include "workflow/run/words.h"

#include "base/text.h"

pt_error *pt_add_word(pt_words *words, pt_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *word = pt_arena_vformat(arena, format, arguments);
    va_end(arguments);
    PT_TRY_ALLOC(word && PT_PUSH(words, word));
    return NULL;
}

pt_error *pt_add_parts(pt_words *words, pt_arena *arena, pt_string text, char separator) {
    while (text.size) {
        pt_string part;
        pt_split(text, separator, &part, &text);
        if (part.size)
            PT_TRY(pt_add_word(words, arena, "%.*s", PT_STRING_ARGS(part)));
    }
    return NULL;
}

bool pt_has_word(const pt_words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (words->items[i] && strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void pt_sort_words(pt_words *words) {
    PT_SORT(words, compare_words);
    size_t kept = 0;
    for (size_t i = 0; i < words->count; i++)
        if (!kept || strcmp(words->items[kept - 1], words->items[i]) != 0)
            words->items[kept++] = words->items[i];
    words->count = kept;
}

/* On Windows, backslashes are special only in front of a quotation mark. */
static bool protects_next(pt_string rest) {
    if (!pt_system.is_windows)
        return rest.size;
    while (pt_consume_prefix(&rest, "\\"))
        continue;
    return pt_consume_prefix(&rest, "\"");
}

pt_error *pt_split_words(pt_bytes text, pt_arena *arena, pt_words *words) {
    pt_string source = pt_lines_of(text).rest;
    char *end = pt_arena_alloc(arena, source.size + 1);
    PT_TRY_ALLOC(end);
    for (size_t i = 0; i < source.size; i++) {
        if (pt_is_space(source.data[i]))
            continue;
        PT_TRY_ALLOC(PT_PUSH(words, end));
        for (char quote = 0; i < source.size; i++) {
            char c = source.data[i];
            if (!quote && pt_is_space(c))
                break;
            if (c == '\\' && protects_next((pt_string){source.data + i + 1, source.size - i - 1}))
                *end++ = source.data[++i];
            else if (quote && c == quote)
                quote = 0;
            else if (!quote && (c == '"' || (c == '\'' && !pt_system.is_windows)))
                quote = c;
            else
                *end++ = c;
        }
        *end++ = '\0';
    }
    return NULL;
}
