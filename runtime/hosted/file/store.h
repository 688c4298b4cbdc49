/* A profile file, open and locked against changes to its structure. */
#ifndef PT_HOSTED_FILE_STORE_H
#define PT_HOSTED_FILE_STORE_H

#include "hosted/file/destination.h"
#include "hosted/file/segment.h"

typedef struct {
    pt_destination *destination;
    const pt_process_id *self;
    pt_os_file file;
    pt_file_info info;
    bool is_locked;
    bool marks_last;

    pt_segment *segments;
    size_t segment_count;
    size_t end;     /* of the last segment, or of the file if something else follows */
    pt_found after; /* what follows the segments */

    pt_segment first_few[2];
    pt_range more;
} pt_store;

typedef enum {
    PT_STORE_EXISTING,
    /* Starts a file if there is none or it is damaged, and one next to it if it cannot be used. */
    PT_STORE_CREATE,
} pt_store_mode;

/* Without %m, a file that an earlier run left is removed first. */
PT_INTERNAL pt_status pt_store_open(pt_store *store, pt_destination *destination,
                                    const pt_process_id *self, pt_store_mode mode);

/* Removes the file if it is empty. Safe after a failure. */
PT_INTERNAL void pt_store_close(pt_store *store);

/* After a failure to use the file, with this cause: opens a new one in its place or next to it. */
PT_INTERNAL pt_status pt_store_replace(pt_store *store, pt_status cause);

/* Whether it is certain that nobody counts in the segment; and in any part of the file. */
PT_INTERNAL bool pt_segment_is_free(const pt_store *store, const pt_segment *segment);
PT_INTERNAL bool pt_store_is_free(const pt_store *store);

/* The same without a look at the marks, so it proves nothing. */
PT_INTERNAL bool pt_leases_have_ended(const pt_store *store);

/*
 * Slots make a file several times larger. So they are parked only in a pool that is used again,
 * where an earlier run has given the segment its second tail.
 */
static inline bool pt_keeps_slots(const pt_store *store, const pt_segment *segment) {
    return store->destination->is_pool && segment->tag.tails[1].offset;
}

/* Whoever counts in a segment sets a mark here. */
static inline size_t pt_mark_of(const pt_segment *segment) { return segment->start + 1; }

/* This process's name for a tag. */
PT_INTERNAL pt_lease pt_store_lease(const pt_store *store, uint64_t flags);

/* Adds a segment at the end. A failure leaves the file as it was. */
PT_INTERNAL pt_status pt_store_append(pt_store *store, const pt_counts *counts,
                                      pt_segment_style style, pt_segment *segment);

/* Cuts off what a killed process left after the last segment. */
PT_INTERNAL pt_status pt_store_trim(pt_store *store);

/*
 * The file's successor is written under a name that readers of a folder pass over. This removes
 * what a killed process left there, and gives the name, which lasts until a store is next opened.
 */
PT_INTERNAL pt_status pt_clear_draft(const pt_store *store, const char **path);

/* Removes an earlier run's file now, so that what children write before our exit is kept. */
PT_INTERNAL void pt_start_run(pt_destination *destination, const pt_process_id *self);

#endif
