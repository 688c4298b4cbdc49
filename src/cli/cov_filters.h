/* Which files and functions a `cov` command is about. */
#ifndef PT_CLI_COV_FILTERS_H
#define PT_CLI_COV_FILTERS_H

#include "base/map.h"
#include "base/pattern.h"
#include "cli/frame/options.h"
#include "coverage/coverage.h"

typedef struct {
    bool given;
    double percent;
} coverage_bound;

/* As they are given on the command line. */
typedef struct {
    pt_words sources, ignored_files;
    pt_words names, name_patterns, name_lists;
    coverage_bound regions_below, regions_above, lines_below, lines_above;
} filter_settings;

typedef PT_VECTOR(pt_pattern) pattern_list;

typedef struct {
    const filter_settings *settings;
    pattern_list ignored_files, name_patterns;
    pt_words name_globs;
    pt_words sources; /* distinct absolute paths, with folders expanded */
    pt_map source_index;
    pt_arena arena;
} cov_filters;

/* With `paths_are_remapped`, a source need not exist. Free `filters` after a failure too. */
pt_error *cov_filters_prepare(cov_filters *filters, const filter_settings *settings,
                              bool paths_are_remapped);

void cov_filters_free(cov_filters *filters);

bool is_binary(const char *path);
bool filters_functions(const filter_settings *settings);

/* For pt_coverage_options. */
bool cov_keeps_file(void *filters, const pt_source_file *file);
bool cov_keeps_function(void *filters, const pt_coverage_function *function,
                        const pt_totals *totals);

/* Puts the files in the order in which the sources were given. */
void cov_order_files(const cov_filters *filters, pt_coverage *coverage);

#endif
