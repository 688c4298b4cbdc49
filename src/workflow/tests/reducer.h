/*
 * Moves the profiles of tests that have ended into the sums and the journal. The run does this
 * while its command goes on, so that no test waits for it and the wrapper needs no library.
 */
#ifndef PT_WORKFLOW_TESTS_REDUCER_H
#define PT_WORKFLOW_TESTS_REDUCER_H

#include "coverage/tests/frame.h"
#include "profile/raw/part.h"
#include "workflow/run/folder.h"

/* Zero-initialise it, and set `run`. */
typedef struct {
    const pt_run_files *run;
    uint64_t read_size; /* of the journal */
    pt_map shared;      /* the ids of tests that have left processes behind */
    bool is_behind;     /* the last round took long */
    pt_framer framer;
    pt_arena round, file;
} pt_reducer;

void pt_reducer_free(pt_reducer *reducer);

/* For the tests that have ended since the last call. */
pt_error *pt_reduce_tests(pt_reducer *reducer);

/* Reads the next part of a raw file and steps over its value data. */
pt_error *pt_take_raw_part(pt_cursor *file, pt_raw_part *part);

#endif
