/*
 * A counter set is the memory behind one set of addresses that code counts at: the module's own
 * sections, or a thread's displaced copy of them.
 *
 * Its pages are mapped twice, at those live addresses and as a view. To move to another file, a new
 * set is mapped over the live addresses in one step. No thread can reach the old pages after that,
 * so their counts are carried over through the view with none lost and none doubled.
 */
#ifndef PT_HOSTED_SESSION_COUNTER_SET_H
#define PT_HOSTED_SESSION_COUNTER_SET_H

#include "hosted/file/lease.h"
#include "hosted/module/baseline.h"

typedef enum {
    PT_NOWHERE,
    PT_IN_PLACE, /* in private memory, so the view is the live addresses themselves */
    PT_IN_MEMORY,
    PT_IN_FILE,
    PT_IN_OWN_SET, /* an only thread needs no copy, and its addresses lead to the module's own set
                    */
} pt_place;

typedef struct {
    pt_place place;
    bool is_as_loaded; /* the pages are those of the binary */
    uintptr_t displacement;
    pt_parts view;
    pt_range mapping; /* which holds the view */
    pt_baseline baseline;

    /* In a file. */
    pt_tag *tag;
    pt_process_id holder;
    pt_file_id file;
    size_t end;             /* of the segment */
    uint64_t last_run_time; /* of the segment's last holder; 0 if unknown */
    bool is_tidy;           /* the file held just this segment, and any slots are to be parked */
} pt_counter_set;

/* A thread's copy has no bitmaps: setting a bit is already cheap, and stays in the module's own. */
PT_INTERNAL pt_parts pt_live_parts(const pt_description *module, uintptr_t displacement);

/* Each of these three fills in `set`, given its displacement, and maps it at its live addresses. */
PT_INTERNAL pt_status pt_set_open_in_file(pt_counter_set *set, const pt_description *module,
                                          pt_store *store, bool must_be_blank);
PT_INTERNAL pt_status pt_set_open_in_memory(pt_counter_set *set, const pt_description *module);
PT_INTERNAL void pt_set_open_in_place(pt_counter_set *set, const pt_description *module);

/* Maps the pages of another set at this one's live addresses. */
PT_INTERNAL pt_status pt_set_open_in_own_set(pt_counter_set *set, const pt_description *module,
                                             const pt_counter_set *own);

/* Ends the lease, but leaves all mappings for the system to undo. */
PT_INTERNAL void pt_set_end_lease(pt_counter_set *set);

/* Unmaps the view. The lease ends too, so the live addresses must lead elsewhere by now. */
PT_INTERNAL void pt_set_close(pt_counter_set *set);

/* The same for a child, which leaves the lease to its parent. */
PT_INTERNAL void pt_set_abandon(pt_counter_set *set);

/* Notes in the file that children may count in this set for as long as they live. */
PT_INTERNAL void pt_set_share(pt_counter_set *set);
PT_INTERNAL bool pt_set_is_shared(const pt_counter_set *set);

PT_INTERNAL bool pt_set_has_address(const pt_counter_set *set, const pt_description *module,
                                    uintptr_t address);

/* False if another program has rewritten the file under the set. */
PT_INTERNAL bool pt_set_is_intact(const pt_counter_set *set);

/* Gives up a file that has been truncated or rewritten. Counting goes on, from zero, in place. */
PT_INTERNAL void pt_set_lose_file(pt_counter_set *set, const pt_description *module);

/* A snapshot of all that the set holds, baseline included. */
PT_INTERNAL pt_status pt_set_read(const pt_counter_set *set, const pt_description *module,
                                  pt_counts *snapshot);

#endif
