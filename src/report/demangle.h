/* Function names for people. Both pt_put_ functions suit pt_listing_options.put_name. */
#ifndef PT_REPORT_DEMANGLE_H
#define PT_REPORT_DEMANGLE_H

#include "base/output.h"
#include "coverage/coverage.h"

/* Demangles C++ and Rust names, and leaves others as they are. */
void pt_put_demangled_name(void *unused, const pt_coverage_function *function, pt_output *output);

/* What an outside program made of each name, by the index of the function. */
typedef struct {
    PT_VECTOR(pt_string) names;
    pt_arena arena;
} pt_demangled_names;

/* `command` reads one name per line and writes one per line. */
pt_error *pt_run_demangler(const pt_words *command, const pt_coverage *coverage,
                           pt_demangled_names *results);

void pt_put_demangler_result(void *results, const pt_coverage_function *function,
                             pt_output *output);

void pt_demangled_names_free(pt_demangled_names *results);

#endif
