/* Reads lcov tracefiles, from lcov 1 and 2 and from the tools of other languages. */
#ifndef PT_COVERAGE_IMPORT_LCOV_H
#define PT_COVERAGE_IMPORT_LCOV_H

#include "coverage/builder.h"

/* Whether a file that starts like this is one. */
bool pt_looks_like_lcov(pt_bytes start);

/* Adds the files up into `coverage`. Free it after a failure too. */
pt_error *pt_read_lcov_files(const pt_words *paths, const pt_coverage_options *options,
                             pt_coverage *coverage);

/* The same for one text. */
pt_error *pt_parse_lcov(pt_bytes text, const pt_coverage_options *options, pt_coverage *coverage);

#endif
