/* Function names for people. Both functions suit pt_listing_options.put_name. */
#ifndef PT_REPORT_DEMANGLE_H
#define PT_REPORT_DEMANGLE_H

#include "base/output.h"
#include "cli/frame/options.h"
#include "coverage/coverage.h"

/* Demangles C++ and Rust names, and leaves others as they are. */
void put_demangled_name(void *unused, const pt_coverage_function *function, pt_output *output);

/* What an outside program made of each name, by the index of the function. */
typedef struct {
    PT_VECTOR(pt_string) names;
    pt_arena arena;
} demangler_results;

/* `command` reads one name per line and writes one per line. */
pt_error *run_demangler(const pt_words *command, const pt_coverage *coverage,
                        demangler_results *results);

void put_demangler_result(void *results, const pt_coverage_function *function, pt_output *output);

void demangler_results_free(demangler_results *results);

#endif
