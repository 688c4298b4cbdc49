/* A profile file, open and locked against changes to its structure. */
#ifndef PT_POSIX_STORE_H
#define PT_POSIX_STORE_H

#include "posix/file.h"
#include "posix/pattern.h"
#include "posix/segment.h"

typedef struct {
    pt_destination *destination;
    int descriptor;
    struct stat status;
    pt_range segment_memory;
    size_t segment_count;
    size_t end;          /* of the last segment, or of the file if it has other data */
    bool has_other_data; /* such as a profile that LLVM's runtime appended */
    bool has_no_locks;
    bool is_new;   /* in `draft`, until it is complete */
    bool is_aside; /* the destination is unusable, so the new file gets a name next to it */
    pt_draft draft;
} pt_store;

static inline pt_segment *pt_store_segments(const pt_store *store) {
    return (pt_segment *)store->segment_memory.begin;
}

/* Whoever counts in a segment holds a lock on this byte. */
static inline size_t pt_segment_lock(const pt_segment *segment) { return segment->start + 1; }

static inline bool pt_store_is_in_use(const pt_store *store) {
    return pt_is_locked_from(store->descriptor, PT_STRUCTURE_LOCK + 1);
}

/*
 * Opens the destination to add to it, and calls `change` with the store. Starts a new file if there
 * is none, or only one from an earlier run without %m, or a damaged pool. `change` may return
 * PT_STORE_DAMAGED, and is called again if another process creates the file first.
 * With `descriptor`, the file stays open so that the caller can map it.
 */
enum { PT_STORE_DAMAGED = -1 };
int pt_store_update(pt_destination *destination, int (*change)(pt_store *store, void *context),
                    void *context, int *descriptor);

/* Calls `change` only if the destination exists and can be locked. */
void pt_store_visit(pt_destination *destination, void (*change)(pt_store *store, void *context),
                    void *context);

/* Removes an earlier run's file now, so that what children write before our exit is kept. */
void pt_store_start_run(pt_destination *destination);

/* Adds a segment at the end. A failure leaves the file as it was. */
int pt_store_append(pt_store *store, const pt_counts *counts, pt_segment_style style,
                    pt_segment *segment);

/* Cuts off what a killed process left after the last segment. */
int pt_store_trim(pt_store *store);

/* For pt_tag.owner. The same after exec, and never that of an earlier process. */
uint64_t pt_store_owner(const pt_store *store);

#endif
