#include "base/pattern.h"

#include "base/path.h"
#include "base/text.h"

#include <ctype.h>

pt_error *pt_pattern_compile(pt_pattern *pattern, const char *expression) {
    *pattern = (pt_pattern){0};
    if (!strpbrk(expression, "\\^$.[]|()*+?{}")) {
        pattern->literal = pt_string_of(expression);
        return NULL;
    }
    int status = regcomp(&pattern->regex, expression, REG_EXTENDED | REG_NOSUB);
    if (status != 0) {
        char cause[128];
        regerror(status, &pattern->regex, cause, sizeof cause);
        return pt_error_new(PT_ERROR_USAGE, "invalid regular expression '%s': %s", expression,
                            cause);
    }
    pattern->compiled = true;
    return NULL;
}

bool pt_pattern_matches(const pt_pattern *pattern, pt_string text) {
    if (!pattern->compiled)
        return pt_contains(text, pattern->literal);
    /* REG_STARTEND would save this copy, but musl lacks it and the sanitizers ignore it. */
    char terminated[PT_PATTERN_TEXT_LIMIT + 1];
    size_t size = PT_MIN(text.size, (size_t)PT_PATTERN_TEXT_LIMIT);
    memcpy(terminated, size ? text.data : "", size);
    terminated[size] = '\0';
    return regexec(&pattern->regex, terminated, 0, NULL, 0) == 0;
}

void pt_pattern_free(pt_pattern *pattern) {
    if (pattern->compiled)
        regfree(&pattern->regex);
    *pattern = (pt_pattern){0};
}

pt_error *pt_patterns_add(pt_patterns *patterns, const char *expression) {
    PT_TRY_ALLOC(PT_RESERVE(patterns, patterns->count + 1));
    PT_TRY(pt_pattern_compile(&patterns->items[patterns->count], expression));
    patterns->count++;
    return NULL;
}

bool pt_patterns_match(const pt_patterns *patterns, pt_string text) {
    for (size_t i = 0; i < patterns->count; i++)
        if (pt_pattern_matches(&patterns->items[i], text))
            return true;
    return false;
}

void pt_patterns_free(pt_patterns *patterns) {
    for (size_t i = 0; i < patterns->count; i++)
        pt_pattern_free(&patterns->items[i]);
    PT_VECTOR_FREE(patterns);
}

static bool is_in_class(pt_string name, unsigned char c) {
    static const struct {
        const char *name;
        int (*has)(int c);
    } classes[] = {{"alnum", isalnum}, {"alpha", isalpha}, {"blank", isblank},
                   {"cntrl", iscntrl}, {"digit", isdigit}, {"graph", isgraph},
                   {"lower", islower}, {"print", isprint}, {"punct", ispunct},
                   {"space", isspace}, {"upper", isupper}, {"xdigit", isxdigit}};
    for (size_t i = 0; i < PT_COUNT_OF(classes); i++)
        if (pt_string_equal(name, pt_string_of(classes[i].name)))
            return classes[i].has(c);
    return false;
}

/* Takes one character, which a backslash may protect. */
static unsigned char take_character(const char **at, const char *end) {
    *at += **at == '\\' && *at + 1 < end;
    return (unsigned char)*(*at)++;
}

/* `at` follows the "[" of a set. Returns what follows its "]", or NULL if it has none. */
static const char *match_set(const char *at, const char *end, char c, bool *matches) {
    bool is_negated = at < end && (*at == '!' || *at == '^'), is_listed = false;
    at += is_negated;
    for (const char *first = at; at < end && (*at != ']' || at == first);) {
        const char *class_end = end - at > 2 && at[0] == '[' && at[1] == ':'
                                    ? pt_memmem(at + 2, (size_t)(end - at) - 2, ":]", 2)
                                    : NULL;
        if (class_end) {
            is_listed |= is_in_class((pt_string){at + 2, (size_t)(class_end - at) - 2}, (uint8_t)c);
            at = class_end + 2;
            continue;
        }
        unsigned char low = take_character(&at, end), high = low;
        if (end - at > 1 && at[0] == '-' && at[1] != ']') {
            at++;
            high = take_character(&at, end);
        }
        is_listed |= (uint8_t)c >= low && (uint8_t)c <= high;
    }
    *matches = is_listed != is_negated;
    return at < end ? at + 1 : NULL;
}

/* If the pattern's next item matches `c`, returns what follows that item. */
static const char *match_one(const char *at, const char *end, char c, bool ignores_case) {
    bool matches = false;
    const char *set_end = *at == '[' ? match_set(at + 1, end, c, &matches) : NULL;
    if (set_end)
        return matches ? set_end : NULL;
    if (*at == '?')
        return at + 1;
    char wanted = (char)take_character(&at, end);
    return wanted == c || (ignores_case && pt_ascii_lower(wanted) == pt_ascii_lower(c)) ? at : NULL;
}

/* After a mismatch, only the last `*` need take one more character. */
static bool wildcard_matches(pt_string pattern, pt_string text, bool ignores_case) {
    const char *at = pattern.data, *end = at + pattern.size, *after_star = NULL;
    for (size_t i = 0, retry = 0; i < text.size || at < end;) {
        if (at < end && *at == '*') {
            after_star = ++at;
            retry = i;
        } else if (i < text.size && at < end &&
                   (at = match_one(at, end, text.data[i], ignores_case))) {
            i++;
        } else if (after_star && retry < text.size) {
            at = after_star;
            i = ++retry;
        } else {
            return false;
        }
    }
    return true;
}

bool pt_wildcard_matches(const char *pattern, const char *text) {
    return wildcard_matches(pt_string_of(pattern), pt_string_of(text), false);
}

/* Takes the next name from the front of `path`. It is empty at the end. */
static pt_string take_name(pt_string *path) {
    pt_string name = {0};
    while (path->size && (!name.size || pt_string_equal(name, pt_string_of("."))))
        name = pt_take_path_part(path);
    return pt_string_equal(name, pt_string_of(".")) ? (pt_string){0} : name;
}

bool pt_glob_matches(const char *glob, pt_string path) {
    if (!*glob || (pt_is_rooted(glob) && !pt_root_size(path)))
        return false;
    pt_string rest = pt_string_of(glob), after_first = rest;
    pt_string first = pt_take_path_part(&after_first);
    /* After a mismatch, only the last `**` need take one more name. */
    bool can_retry = first.size && !after_first.size;
    if (!can_retry && pt_string_equal(first, pt_string_of("*"))) {
        can_retry = true;
        rest = after_first;
    }
    pt_string retry_glob = rest, retry_path = path;
    for (pt_string part; (part = take_name(&rest)).size;) {
        if (pt_string_equal(part, pt_string_of("**"))) {
            can_retry = true;
            retry_glob = rest;
            retry_path = path;
            continue;
        }
        pt_string name = take_name(&path);
        if (name.size && wildcard_matches(part, name, pt_system.is_windows))
            continue;
        if (!name.size || !can_retry)
            return false;
        take_name(&retry_path);
        rest = retry_glob;
        path = retry_path;
    }
    return true;
}

const char *pt_first_glob(const pt_words *globs, pt_string path) {
    for (size_t i = 0; i < globs->count; i++)
        if (pt_glob_matches(globs->items[i], path))
            return globs->items[i];
    return NULL;
}

void pt_put_glob_literal(pt_output *output, pt_string text) {
    for (size_t i = 0; i < text.size; i++) {
        bool is_special = strchr("*?[\\", text.data[i]) && !pt_is_slash(text.data[i]);
        pt_putf(output, !is_special ? "%c" : pt_system.is_windows ? "[%c]" : "\\%c", text.data[i]);
    }
}
