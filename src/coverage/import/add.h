/* Adds up results, such as those of several platforms or shards. */
#ifndef PT_COVERAGE_IMPORT_ADD_H
#define PT_COVERAGE_IMPORT_ADD_H

#include "coverage/coverage.h"

typedef struct {
    pt_coverage coverage;
    const char *name;        /* for messages */
    bool has_assumed_hashes; /* they are those of today's sources, as an lcov file has none */
} pt_named_coverage;

/*
 * Makes `sum` from marked models whose files have their final paths, and uses them up. It fails if
 * two have different versions of a source. One with assumed hashes comes last. Free all of them
 * after a failure too.
 */
pt_error *pt_add_coverage(pt_named_coverage *parts, size_t count, pt_coverage *sum);

#endif
