/*
 * A short cut for very brief `target` constructs that run very often.
 *
 * Following a construct step by step takes half a microsecond, a fifth of such a construct's own
 * time. But what the model does in a run depends only on the situation: the list items, which of
 * them are on the device, and how their content compares with what was last copied. So one run is
 * recorded, with its situation, what it added to the totals, and what it left behind. A later run
 * that meets the same situation adds the same again, and ignores OMPT. That is memoisation:
 * contents are still compared in every run, and counts, findings and tables stay exact.
 *
 * It is used only for runs whose steps are not timed, with plain items, in a process with a single
 * thread. Everything here needs the session's lock.
 */
#ifndef PT_OMP_PROFILER_REPLAY_H
#define PT_OMP_PROFILER_REPLAY_H

#include "construct.h"

/*
 * Call it when a `target` construct begins. If it returns true, the run is replayed, and only the
 * next two functions may follow. Otherwise it may have set `call->recording`.
 */
bool pt_replay_begin(pt_call *call, const pt_construct *construct);

/* The runtime has made the run's next allocation. Needs no lock. */
void pt_replay_allocated(pt_call *call, uintptr_t address);
void pt_replay_end(pt_call *call);

/* For a run that is being recorded: once it has its items, as its kernel starts, and at its end. */
void pt_recording_begin(pt_call *call);
void pt_recording_kernel(pt_call *call);
void pt_recording_end(pt_call *call);

#endif
