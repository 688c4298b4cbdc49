/* llvm-cov's two formats for programs: JSON 3.1.0 and lcov tracefiles. Both are streamed. */
#ifndef PT_REPORT_EXPORT_EXPORT_H
#define PT_REPORT_EXPORT_EXPORT_H

#include "base/output.h"
#include "coverage/coverage.h"
#include "report/listing_options.h"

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

/* Cobertura XML (coverage-04.dtd), as GitLab, Jenkins and Azure Pipelines read it. */

/*
 * A folder is a package and a file is a class. Paths are relative to `root`, a folder with its
 * slash. Of `options`, only the function names are used.
 */
pt_error *pt_export_cobertura(const pt_coverage *coverage, const pt_listing_options *options,
                              const char *root, pt_output *output, pt_totals *sum);

#endif
