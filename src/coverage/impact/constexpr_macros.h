/* Which of a project's macros may stand for `constexpr`, under any condition. */
#ifndef PT_COVERAGE_IMPACT_CONSTEXPR_MACROS_H
#define PT_COVERAGE_IMPACT_CONSTEXPR_MACROS_H

#include "coverage/impact/includes.h"

/* Set the first two and zero the rest. The project is read on first need. */
typedef struct {
    pt_include_graph *sources;
    const char *root; /* NULL if the project is not at hand */
    bool is_loaded;
    pt_map names; /* by hash */
} pt_constexpr_macros;

/* By convention: it has no small letter. */
bool pt_looks_like_macro(pt_string word);

pt_error *pt_may_mean_constexpr(pt_constexpr_macros *macros, pt_string word, bool *may);

#endif
