/*
 * The profiler's life in one process. One lock guards all of its state. It is never held across a
 * call into the OpenMP runtime or the dynamic linker.
 */
#ifndef PT_OMP_PROFILER_SESSION_H
#define PT_OMP_PROFILER_SESSION_H

#include "support/state.h"

/* Whether this process runs under `proftally offload`. */
bool pt_session_wanted(void);

/* Takes the lock, with the record open. False, and without the lock, if nothing can be recorded. */
bool pt_lock(void);
void pt_unlock(void);

/* Sets a flag in the record's header. Takes the lock. */
void pt_session_flag(uint32_t flag);

#endif
