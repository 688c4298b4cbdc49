/* Snapshots: a whole result in one SQLite file. docs/snapshots.md describes the tables. */
#ifndef PT_COVERAGE_IMPORT_SNAPSHOT_H
#define PT_COVERAGE_IMPORT_SNAPSHOT_H

#include "coverage/builder.h"
#include "coverage/tests/index.h"

typedef struct {
    const char *root;   /* the folder that paths are relative to, with its slash */
    const char *commit; /* or NULL */
} pt_snapshot_origin;

bool pt_looks_like_snapshot(pt_bytes start);

/* Also sets `sum` to the totals. `tests` may be empty. */
pt_error *pt_put_snapshot(pt_output *output, const pt_coverage *coverage,
                          const pt_test_index *tests, const pt_snapshot_origin *origin,
                          pt_totals *sum);

/*
 * Says where the project is now, given where it was and one of its sources. The folder ends with a
 * slash; NULL means that memory ran out.
 */
typedef const char *pt_root_chooser(void *context, const char *stored_root, const char *example);

/*
 * Fills `coverage`, whose arena also holds the texts of `origin`. Call pt_mark_files before any
 * view. Free it after a failure too.
 */
pt_error *pt_parse_snapshot(pt_bytes contents, pt_root_chooser *choose_root, void *context,
                            const pt_coverage_options *options, pt_coverage *coverage,
                            pt_snapshot_origin *origin);

/* Fills a zeroed `index`, which stays empty if the snapshot has no tests. Free it in any case. */
pt_error *pt_parse_snapshot_tests(pt_bytes contents, pt_test_index *index);

#endif
