/* Which files of a project include which, judging by the last part of each name. */
#ifndef PT_COVERAGE_IMPACT_INCLUDES_H
#define PT_COVERAGE_IMPACT_INCLUDES_H

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"

/* Zero-initialise it. */
typedef struct {
    bool is_loaded;
    pt_words paths;    /* absolute */
    pt_map by_include; /* from a hash of a name to the files that include it */
    pt_arena arena;
} pt_include_graph;

void pt_include_graph_free(pt_include_graph *graph);

/* Reads the sources under `root`, unless it has done so. */
pt_error *pt_load_include_graph(pt_include_graph *graph, const char *root);

/* Appends all files under `root` that may include `path`, also through others. */
pt_error *pt_find_includers(pt_include_graph *graph, const char *root, const char *path,
                            pt_words *includers);

#endif
