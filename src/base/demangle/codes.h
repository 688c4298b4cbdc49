/*
 * The vocabulary of the Itanium C++ ABI's mangling. A form is the text to write for a code. In it,
 * a percent sign and a letter stand for something that is read from the symbol:
 *
 *     %t type           %e expression        %o operand: in parentheses unless it is simple
 *     %n name           %s identifier        %l expressions, up to an E
 *     %f function       %d number and _      %a template arguments, up to an E
 *     %E an E           %j a thunk's offset  %u identifier, with any template arguments
 *     %z anything, up to an E
 *
 * %!t reads the same as %t, and writes nothing.
 */
#ifndef PT_BASE_DEMANGLE_CODES_H
#define PT_BASE_DEMANGLE_CODES_H

#include "base/bytes.h"

typedef struct {
    char code[6];
    uint8_t operand_count; /* of an operator; 0 if it has an expression form of its own */
    const char *form;
} pt_code;

/* Each ends with an empty code. A code comes before those that are its prefixes. */
extern const pt_code pt_special_names[], pt_operators[], pt_expression_forms[];
extern const pt_code pt_builtin_forms[]; /* types that are no candidates for substitution */
extern const pt_code pt_type_forms[];

/* By letter, from 'a'. Those that a letter does not stand for are empty. */
extern const pt_string pt_builtin_types[26];
extern const char *const pt_literal_suffixes[26];

typedef struct {
    const char *brief, *full; /* the second stands before a constructor or destructor */
    const char *own_name;
} pt_abbreviation;

/* By the letter after the S. */
extern const pt_abbreviation pt_abbreviations[26];

#endif
