#include "base/pattern.h"

#include "base/text.h"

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
