/* Finds function bodies in a text, without knowing its macros or types. Private to outline/. */
#ifndef PT_COVERAGE_OUTLINE_DEFINITIONS_H
#define PT_COVERAGE_OUTLINE_DEFINITIONS_H

#include "coverage/outline/outline.h"

/* As pt_next_token, but what an `#if 0` holds is passed over. */
pt_token pt_next_live_token(pt_lexer *lexer);

/* Moves past the next function, and gives all of it but `lines`. Looks into classes and modules. */
bool pt_next_definition(pt_lexer *lexer, pt_definition *found);

/* After `macro_rules`: moves past the definition and gives its name and body, if one follows. */
bool pt_take_macro_rules(pt_lexer *lexer, pt_macro *found);

#endif
