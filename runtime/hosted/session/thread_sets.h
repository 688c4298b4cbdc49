/* The counter sets behind the threads' copies of a module's counters. */
#ifndef PT_HOSTED_SESSION_THREAD_SETS_H
#define PT_HOSTED_SESSION_THREAD_SETS_H

#include "hosted/session/state.h"

/* About what one takes in the file. */
PT_INTERNAL size_t pt_bytes_of_set(const pt_session *session);

/*
 * Makes sure that the thread has a set. An only thread may be given the module's own. Returns NULL,
 * or a reason that follows the module's name.
 */
PT_INTERNAL const char *pt_give_thread_a_set(pt_session *session, unsigned thread,
                                             bool is_only_thread);

/* Moves their counts into the module's own set, and ends them. Updates must be atomic. */
PT_INTERNAL void pt_gather_thread_sets(pt_session *session);

/* Whether every one is in the file, as the module's own is. */
PT_INTERNAL bool pt_thread_sets_follow_own(const pt_session *session);

/* For a child, which leaves them to its parent. */
PT_INTERNAL void pt_abandon_thread_sets(pt_session *session, bool interrupted);

/* Ends their leases. Unless the module is being unloaded, its code may go on running. */
PT_INTERNAL void pt_end_thread_sets(pt_session *session, bool is_unloading);

#endif
