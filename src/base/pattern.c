#include "base/pattern.h"

#include "base/text.h"

#include <fnmatch.h>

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

enum { NAME_LIMIT = 1024 }; /* file systems allow 255 bytes, and a glob may escape each */

/* Takes the next name from the front of `path`. It is empty at the end. */
static pt_string take_name(pt_string *path) {
    pt_string name = {0};
    while (path->size && (!name.size || pt_string_equal(name, pt_string_of("."))))
        pt_split(*path, '/', &name, path);
    return pt_string_equal(name, pt_string_of(".")) ? (pt_string){0} : name;
}

static bool name_matches(pt_string glob, pt_string name) {
    char glob_text[NAME_LIMIT], name_text[NAME_LIMIT];
    if (glob.size >= NAME_LIMIT || name.size >= NAME_LIMIT)
        return pt_string_equal(glob, name);
    *(char *)mempcpy(glob_text, glob.data, glob.size) = '\0';
    *(char *)mempcpy(name_text, name.data, name.size) = '\0';
    return fnmatch(glob_text, name_text, 0) == 0;
}

bool pt_glob_matches(const char *glob, pt_string path) {
    if (!*glob || (*glob == '/' && !(path.size && path.data[0] == '/')))
        return false;
    pt_string rest = pt_string_of(glob);
    const char *slash = strchr(glob, '/');
    /* After a mismatch, only the last `**` need take one more name. */
    bool can_retry = !slash || (slash != glob && !slash[1]) || pt_consume_prefix(&rest, "*/");
    pt_string retry_glob = rest, retry_path = path;
    for (pt_string part; (part = take_name(&rest)).size;) {
        if (pt_string_equal(part, pt_string_of("**"))) {
            can_retry = true;
            retry_glob = rest;
            retry_path = path;
            continue;
        }
        pt_string name = take_name(&path);
        if (name.size && name_matches(part, name))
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
        if (strchr("*?[\\", text.data[i]))
            pt_put_char(output, '\\');
        pt_put_char(output, text.data[i]);
    }
}
