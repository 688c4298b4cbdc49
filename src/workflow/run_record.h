/* What `run` knows beyond its profiles, so that a later `report` gives the same result. */
#ifndef PT_WORKFLOW_RUN_RECORD_H
#define PT_WORKFLOW_RUN_RECORD_H

#include "base/arena.h"
#include "base/error.h"

/* Globs are those of base/pattern.h, and are matched against absolute paths without links. */
typedef struct {
    pt_words places;      /* binaries, and folders to search for them */
    bool replaces_places; /* the current folder is not searched as well */
    pt_words included;    /* if there are any, only sources that match one count */
    pt_words excluded;    /* sources that are not the user's, such as generated ones */
    pt_words tests;       /* tests, benches, examples and build scripts */
    pt_arena arena;
} pt_run_record;

/* Sets `*folder` to the profile folder of the last run, or to NULL if there is none. */
pt_error *pt_find_last_run(pt_arena *arena, const char **folder);

/* Fills a zeroed `record`, which stays empty if the folder has none. Free it after a failure too.
 */
pt_error *pt_run_record_read(const char *folder, pt_run_record *record);

void pt_run_record_free(pt_run_record *record);

#endif
