/*
 * The source text of conditions. Clang places one that comes from a macro's argument at the name of
 * the parameter, and all those of a system macro at the start of its use. So they are looked up in
 * the arguments.
 */
#ifndef PT_REPORT_QUOTES_H
#define PT_REPORT_QUOTES_H

#include "base/output.h"
#include "coverage/source.h"

/* The listing that a sentence goes into. */
typedef struct {
    pt_output *output;
    const pt_source_file *file;
    const pt_source_text *source; /* of `file`; those of other files are read as needed */
    bool is_markup;               /* source text stands in <code>, and not between backquotes */
    bool keeps_parameters;        /* it is a macro's listing, which several uses may share */
} pt_explainer;

/* A branch, or a condition of a decision. */
typedef struct {
    const pt_coverage_function *function;
    uint32_t part;
    pt_position start, end;
    uint32_t copy, copy_count; /* among those with this range */
    bool is_of_decision; /* then they are in the order of the text, and otherwise in clang's */
} pt_quoted_range;

/* A range's text as it stands, and what precedes it on its line. Empty if it cannot be had. */
typedef struct {
    pt_string before, text;
} pt_excerpt;

pt_error *pt_find_excerpt(const pt_explainer *self, const pt_quoted_range *range,
                          pt_excerpt *found);

/*
 * Quotes it on one line, shortened if it is long. If its own text cannot be told, this writes
 * "a condition in" or "operand 2 in", and the text around it.
 */
pt_error *pt_quote_range(const pt_explainer *self, const pt_quoted_range *range);

#endif
