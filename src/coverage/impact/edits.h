/* How far an edit reaches within its file. */
#ifndef PT_COVERAGE_IMPACT_EDITS_H
#define PT_COVERAGE_IMPACT_EDITS_H

#include "coverage/impact/choice.h"
#include "coverage/impact/constexpr_macros.h"
#include "coverage/impact/texts.h"

/*
 * `sites` are those of `tested`. Chooses the tests for each edit inside a function. `*wide_line` is
 * set to the line of an edit that reaches beyond functions, if there is one.
 */
pt_error *pt_choose_for_edits(pt_test_choice *choice, pt_constexpr_macros *macros, const char *path,
                              const pt_site_list *sites, pt_lexed_text *tested,
                              pt_lexed_text *edited, uint32_t *wide_line);

/* Whether a lexed C file may define data that other files see without calling into it. */
bool pt_may_export_data(const pt_lexed_text *text);

#endif
