/*
 * Allocations and copies worked out from the map clauses, for when OMPT does not report them: in
 * LLVM 16, where libomptarget cannot find libomp.so, and when the program has an OMPT tool of its
 * own. They take no time of their own.
 */
#ifndef PT_OMP_PROFILER_INFERRED_H
#define PT_OMP_PROFILER_INFERRED_H

#include "call.h"

/* With the session's lock: what the runtime is about to do for an item, before any kernel. */
void pt_infer_before(pt_call *call, pt_item *item);

/* With the lock: what it has done on leaving the construct. */
void pt_infer_after(pt_call *call, uint64_t now);

/* Without the lock: asks where the mappings that the construct leaves behind are. */
void pt_infer_addresses(const pt_call *call);

#endif
