/* Finds a segment for a module to count in. */
#ifndef PT_HOSTED_FILE_LEASE_H
#define PT_HOSTED_FILE_LEASE_H

#include "hosted/file/store.h"
#include "hosted/module/description.h"

typedef struct {
    pt_segment segment;
    bool is_new;
    uint64_t last_run_time;
    pt_range values; /* the caller's to release: what the segment holds, packed */
} pt_grant;

/*
 * Takes over a free segment of this module, or appends one. Its values are then slotted, its flags
 * are blank, and its tag names this process. The store may by then be another file.
 */
PT_INTERNAL pt_status pt_take_lease(pt_store *store, const pt_description *module,
                                    bool must_be_blank, pt_grant *grant);

/* Gives back a segment that could not be mapped. */
PT_INTERNAL void pt_cancel_lease(pt_store *store, pt_grant *grant);

/*
 * Reading every record is most of what a short run of a large program would pay at start-up. A
 * pool that the same binary has written to already holds the answers.
 */
PT_INTERNAL bool pt_recall_survey(pt_description *module, const char *pool_path);

#endif
