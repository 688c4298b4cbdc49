/* llvm-cov's two formats for programs: JSON 3.1.0 and lcov tracefiles. Both are streamed. */
#ifndef PT_REPORT_EXPORT_EXPORT_H
#define PT_REPORT_EXPORT_EXPORT_H

#include "base/output.h"
#include "coverage/coverage.h"

typedef struct {
    bool summary_only;
    bool skip_functions;
    bool skip_expansions;         /* JSON only */
    bool skip_branches;           /* lcov only */
    bool separate_instantiations; /* lcov only: BRDA rows for each, instead of their sum */
} pt_export_options;

/* Each also gives the sum of the files' totals, at no extra cost. */
pt_error *pt_export_json(const pt_coverage *coverage, const pt_export_options *options,
                         pt_output *output, pt_totals *sum);
pt_error *pt_export_lcov(const pt_coverage *coverage, const pt_export_options *options,
                         pt_output *output, pt_totals *sum);

/* Ends a row with a path or name, in which a line break would start a row of its own. */
void pt_put_lcov_line_end(pt_output *output, pt_string text);

#endif
