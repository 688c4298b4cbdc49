/* POSIX extended regular expressions, as LLVM's tools take them, and globs over paths. */
#ifndef PT_BASE_PATTERN_H
#define PT_BASE_PATTERN_H

#include "base/output.h"
#include "base/vector.h"

#include <regex.h>

/* An expression sees at most this much of a name or path. */
enum { PT_PATTERN_TEXT_LIMIT = 64 << 10 };

typedef struct {
    pt_string literal; /* set when the expression has no special characters */
    bool compiled;
    regex_t regex;
} pt_pattern;

/* `expression` must outlive the pattern. On failure there is nothing to free. */
pt_error *pt_pattern_compile(pt_pattern *pattern, const char *expression);

/* Whether the pattern matches anywhere in `text`. Thread-safe. */
bool pt_pattern_matches(const pt_pattern *pattern, pt_string text);

/* Safe on a zeroed pattern. */
void pt_pattern_free(pt_pattern *pattern);

typedef PT_VECTOR(pt_pattern) pt_patterns;

/* Appends one pattern. Free the list after a failure too. */
pt_error *pt_patterns_add(pt_patterns *patterns, const char *expression);
bool pt_patterns_match(const pt_patterns *patterns, pt_string text);
void pt_patterns_free(pt_patterns *patterns);

/* Whether all of `text` matches a shell pattern, in which `*`, `?` and `[...]` match a slash too.
 */
bool pt_wildcard_matches(const char *pattern, const char *text);

/*
 * In a glob, `*`, `?` and `[...]` match within one name, and `**` any number of folders. One
 * without a slash matches a name at any depth, as does one whose first part is `*`. Matching a
 * folder matches all that is in it. An absolute glob matches only an absolute path. On Windows case
 * is ignored, and a backslash is a slash.
 */
bool pt_glob_matches(const char *glob, pt_string path);

/* The first of `globs` that matches, or NULL. */
const char *pt_first_glob(const pt_words *globs, pt_string path);

/* Appends a glob that matches just `text`. */
void pt_put_glob_literal(pt_output *output, pt_string text);

#endif
