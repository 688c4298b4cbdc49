/*
 * Confirms that a repeated copy was needless. Equal content at its source does not prove that: a
 * kernel may have changed the device's copy, or the host its own, and the program may be copying
 * again to undo that. So the destination is examined before it is overwritten or freed.
 *
 * Examining costs as much as the copy, so it is done in a construct's first runs and then now and
 * again, unless a copy keeps repeating and is large or infrequent. The runs between are presumed to
 * be alike, and one change withdraws the whole finding. Each function here takes the session's
 * lock.
 */
#ifndef PT_OMP_PROFILER_CONFIRM_H
#define PT_OMP_PROFILER_CONFIRM_H

#include "construct.h"

/* Before a copy between `host` and a device `address`, which is zero for the mapping of `host`. */
void pt_confirm_send(pt_call *call, uintptr_t host, uint64_t size, uintptr_t address);
void pt_confirm_fetch(pt_call *call, uintptr_t host, uint64_t size, uintptr_t address);

/* The same for the copies that a construct's items may cause, from the item `first` on. */
void pt_confirm_sends(pt_call *call, size_t first);
void pt_confirm_fetches(pt_call *call, size_t first);

/* Before the runtime frees a mapping, which no other thread can be freeing. */
void pt_confirm_last(pt_mapping *mapping);

/*
 * Without OMPT nothing runs between the end of a kernel and the freeing of its mappings. So an item
 * that is in doubt is mapped ahead of the construct, exactly as by an enclosing `target data`, and
 * examined before it is released.
 */
void pt_confirm_hold(pt_call *call, const pt_construct *construct);
void pt_confirm_release(pt_call *call);

#endif
