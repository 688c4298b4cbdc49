/* POSIX extended regular expressions, as LLVM's tools take them. */
#ifndef PT_BASE_PATTERN_H
#define PT_BASE_PATTERN_H

#include "base/bytes.h"
#include "base/error.h"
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

#endif
