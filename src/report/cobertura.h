/* Cobertura XML (coverage-04.dtd), as GitLab, Jenkins and Azure Pipelines read it. */
#ifndef PT_REPORT_COBERTURA_H
#define PT_REPORT_COBERTURA_H

#include "report/show_options.h"

/*
 * A folder is a package and a file is a class. Paths are relative to `root`, a folder with its
 * slash. Of `options`, only the function names are used.
 */
pt_error *pt_export_cobertura(const pt_coverage *coverage, const pt_show_options *options,
                              const char *root, pt_output *output, pt_totals *sum);

#endif
