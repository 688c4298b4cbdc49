/* Goes through all files of an index side by side, and gathers the sets of tests of some sites. */
#ifndef PT_COVERAGE_IMPACT_SURVEY_H
#define PT_COVERAGE_IMPACT_SURVEY_H

#include "coverage/tests/index.h"

typedef struct {
    pt_test_set tests;
    uint64_t site_count;
} pt_gathered_set;

/* Set the fields up to `context`, and zero the rest. Any thread may call the two functions. */
typedef struct {
    const pt_test_index *index;
    pt_string name_part; /* optional: only files with this in a function's name matter */
    bool (*wants_file)(const void *context, const char *path); /* optional */
    /* Optional: leaves only the sites that matter in `sites`. By default, those that count do. */
    pt_error *(*sift)(const void *context, pt_test_sites *sites);
    const void *context;

    PT_VECTOR(pt_gathered_set) sets; /* distinct, and in no set order; one may be empty */
    pt_arena arena;
} pt_survey;

pt_error *pt_run_survey(pt_survey *survey);
void pt_survey_free(pt_survey *survey);

#endif
