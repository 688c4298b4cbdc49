/* What a source's extension says of it. */
#ifndef PT_COVERAGE_LANGUAGE_H
#define PT_COVERAGE_LANGUAGE_H

#include "base/bytes.h"

typedef enum { PT_LANGUAGE_OTHER, PT_LANGUAGE_C, PT_LANGUAGE_RUST } pt_language;

/* C stands for all that clang compiles. */
pt_language pt_language_of(const char *path);

/* Whether other files include it, so that it is no unit of its own. */
bool pt_is_header(const char *path);

static inline bool pt_is_source(const char *path) {
    return pt_language_of(path) != PT_LANGUAGE_OTHER || pt_is_header(path);
}

#endif
