/* Reads constructs in a text, without knowing its macros or types. Private to outline/. */
#ifndef PT_COVERAGE_OUTLINE_DEFINITIONS_H
#define PT_COVERAGE_OUTLINE_DEFINITIONS_H

#include "coverage/outline/outline.h"

/* As pt_next_token, but what an `#if 0` holds is passed over. */
pt_token pt_next_live_token(pt_lexer *lexer);

/* Moves past the next function, and gives all of it but `lines`. Looks into classes and modules. */
bool pt_next_definition(pt_lexer *lexer, pt_definition *found);

/* After `macro_rules`: moves past the definition and gives its name and body, if one follows. */
bool pt_take_macro_rules(pt_lexer *lexer, pt_macro *found);

/* stretches.c. Of what follows a #[cfg]. */
pt_stretch_kind pt_kind_of_cfg_item(pt_string item, bool is_in_function);

/* The one that starts with a token in a function, without `lines`. Any use of a macro has `text`.
 */
pt_stretch pt_stretch_from(pt_token first, pt_token before, pt_lexer after);

typedef enum { PT_SKIPS_RULE, PT_MAY_TAKE_RULE, PT_TAKES_RULE } pt_rule_choice;

/* macro_rules.c. Of a macro in an outline's list, and the text after its name. */
pt_rule_choice pt_takes_rule(const pt_macro *rule, pt_lexer after_name);

#endif
