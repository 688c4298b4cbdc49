/*
 * What `run` knows beyond its profiles, so that a later `report` gives the same result. Each run
 * leaves a record in its folder: a JSON object with lists of paths and globs, and nothing to run.
 */
#ifndef PT_WORKFLOW_RUN_RECORD_H
#define PT_WORKFLOW_RUN_RECORD_H

#include "workflow/run/folder.h"

/*
 * Paths are written absolute. Globs are those of base/pattern.h, and are matched against absolute
 * paths without links.
 */
typedef struct {
    pt_words searched;    /* if there are any, they stand for the current folder in the search */
    pt_words places;      /* further binaries, and folders to search for them */
    bool replaces_places; /* `places` are just the binaries of the build, so none is stale */
    bool has_lost_places; /* some have gone, as on another machine */
    bool has_doctests;    /* see pt_is_doctest_function */
    pt_words excluded;    /* sources that are not the user's, such as generated ones */
    pt_words tests;       /* tests, benches, examples and build scripts */
    /* Cargo's packages. Reading moves to `excluded` those that no run has selected. */
    pt_words selected, unselected;
    pt_arena arena;
} pt_run_record;

/*
 * Sets `*folder` to the nearest default profile folder at or above the current folder, within the
 * checkout, or to NULL if there is none.
 */
pt_error *pt_find_last_run(pt_arena *arena, const char **folder);

/*
 * Fills a zeroed `record` from those of all the runs in `folder`. It stays empty if there are none.
 * Binaries that have gone are left out. Free it after a failure too.
 */
pt_error *pt_run_record_read(const char *folder, pt_run_record *record);

/* The same for one run and those inside it. */
pt_error *pt_run_record_read_one(const pt_run_files *files, pt_run_record *record);

/* Only puts those records together, so that they can be written as one. */
pt_error *pt_run_record_join(const pt_run_files *files, pt_run_record *record);

/* Adds one record's text, which was found in the absolute `folder`. */
pt_error *pt_run_record_parse(pt_bytes text, const char *folder, pt_run_record *record);

/* Writes the lists of `record`, and `replaces_places`. */
pt_error *pt_run_record_write(const pt_run_files *files, const pt_run_record *record);

void pt_run_record_free(pt_run_record *record);

/*
 * Whether a mangled name is that of a doctest's own code. rustdoc maps it onto lines of the
 * documented file that have nothing to do with it.
 */
bool pt_is_doctest_function(pt_string name);

#endif
