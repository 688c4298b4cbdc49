/* Reads lcov tracefiles, from lcov 1 and 2 and from the tools of other languages. */
#ifndef PT_COVERAGE_IMPORT_LCOV_H
#define PT_COVERAGE_IMPORT_LCOV_H

#include "coverage/builder.h"

/* Whether a file that starts like this is one. */
bool pt_looks_like_lcov(pt_bytes start);

typedef struct {
    /*
     * May replace `*path`, a source's in the lcov file `input`, with a text that lasts until the
     * next call. It does not get the paths that an equivalence maps.
     */
    pt_error *(*place)(void *context, const char *input, const char **path);
    void *context;
} pt_lcov_placer;

/* Adds the files up into `coverage`. `placer` may be NULL. Free `coverage` after a failure too. */
pt_error *pt_read_lcov_files(const pt_words *paths, const pt_lcov_placer *placer,
                             const pt_coverage_options *options, pt_coverage *coverage);

/* The same for one text, which was read from `input`. */
pt_error *pt_parse_lcov(pt_bytes text, const char *input, const pt_lcov_placer *placer,
                        const pt_coverage_options *options, pt_coverage *coverage);

#endif
