/* What goes with a marker such as `assert(0)` in C and C++. Private to select/. */
#ifndef PT_COVERAGE_SELECT_UNREACHED_H
#define PT_COVERAGE_SELECT_UNREACHED_H

#include "coverage/select/scan.h"

typedef struct {
    pt_token token;
    size_t partner; /* the other of a pair of brackets; otherwise itself */
} pt_paired_token;

/* The tokens of `marks->source`, which are read when the first marker needs them. Starts empty. */
typedef PT_VECTOR(pt_paired_token) pt_paired_tokens;

/*
 * `*marker` is the text of a marker. If that is a statement, widens it to all that can run only
 * along with it, and spares the branch outcomes that lead there.
 */
pt_error *pt_follow_unreached_marker(pt_marks *marks, pt_paired_tokens *tokens, pt_string *marker,
                                     const char *reason);

#endif
