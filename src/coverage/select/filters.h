/* Which files and functions a `cov` command is about. */
#ifndef PT_COVERAGE_SELECT_FILTERS_H
#define PT_COVERAGE_SELECT_FILTERS_H

#include "base/map.h"
#include "base/messenger.h"
#include "base/pattern.h"
#include "coverage/coverage.h"

typedef struct {
    bool given;
    double percent;
} pt_coverage_bound;

/* As they are given on the command line. */
typedef struct {
    pt_words sources, ignored_files, included_files;
    pt_words names, name_patterns, name_lists;
    pt_coverage_bound regions_below, regions_above, lines_below, lines_above;
} pt_filter_settings;

typedef struct {
    const pt_filter_settings *settings;
    const pt_messenger *messenger;
    pt_patterns ignored_files, included_files, name_patterns;
    pt_words name_globs;
    pt_words sources; /* distinct absolute paths, with folders expanded */
    pt_map source_index;
    pt_arena arena;
} pt_filters;

/* With `paths_are_remapped`, a source need not exist. Free `filters` after a failure too. */
pt_error *pt_filters_prepare(pt_filters *filters, const pt_filter_settings *settings,
                             bool paths_are_remapped, const pt_messenger *messenger);

void pt_filters_free(pt_filters *filters);

bool pt_filters_functions(const pt_filter_settings *settings);

/* For pt_coverage_options. */
bool pt_filters_keep_file(void *filters, const pt_source_file *file);
bool pt_filters_keep_function(void *filters, const pt_coverage_function *function,
                              const pt_totals *totals);

/* Puts the files in the order in which the sources were given. */
void pt_filters_order_files(const pt_filters *filters, pt_coverage *coverage);

#endif
