/*
 * When counter updates are atomic and when they are private.
 *
 * They start atomic, in the module's own counter set. Once a run has lasted as long as the switch
 * will take, each thread gets a set of its own and the updates are rewritten. They go
 * back to atomic for good at any hazard, and for a while when the program moves or clears counts,
 * or when the system pauses them. While they are private no thread updates the module's own set
 * without an atomic instruction, so an update that was not rewritten stays exact.
 */
#ifndef PT_HOSTED_SESSION_PRIVATE_H
#define PT_HOSTED_SESSION_PRIVATE_H

#include "hosted/session/state.h"

/* As the process starts. */
PT_INTERNAL void pt_private_begin(pt_process *process);

/* Plans the switch, unless it is planned or ruled out. */
PT_INTERNAL void pt_private_plan(pt_process *process);

/* The host's events of the same names. */
PT_INTERNAL void pt_private_on_tick(pt_process *process);
PT_INTERNAL void pt_private_on_new_thread(pt_process *process, unsigned thread);
PT_INTERNAL void pt_private_on_hazard(pt_process *process, const pt_binary *culprit,
                                      const char *reason);
PT_INTERNAL void pt_private_on_pause(pt_process *process, bool for_fork);
PT_INTERNAL void pt_private_on_resume(pt_process *process);

/* For a module that is about to leave the process, whose threads it then no longer hears of. */
PT_INTERNAL void pt_private_end(pt_session *session);

/* Makes one module's updates atomic for good. The reason follows the module's name. */
PT_INTERNAL void pt_private_refuse(pt_session *session, const char *reason);

/* For counters that a child is to share: whether their updates are known not to be atomic. */
PT_INTERNAL bool pt_has_plain_updates(pt_session *session);

/* An only thread counts in the module's own set. This gives it a copy, before others may too. */
PT_INTERNAL void pt_private_leave_own_set(pt_session *session);

/* Makes the updates atomic for now, and moves the threads' counts into the module's own set. */
PT_INTERNAL void pt_private_gather(pt_session *session);

/* In a child: leaves the parent's sets, before the session gets a new set of its own; and after. */
PT_INTERNAL void pt_private_leave_parent(pt_session *session, bool interrupted);
PT_INTERNAL void pt_private_resume_in_child(pt_process *process);

#endif
