/* Moves the counter set behind a module's own sections, between memory and files. */
#ifndef PT_HOSTED_SESSION_OWN_SET_H
#define PT_HOSTED_SESSION_OWN_SET_H

#include "hosted/session/state.h"

PT_INTERNAL bool pt_belongs_in_file(const pt_session *session);

/* Moves this process's counts to a new set, where they should now be. Updates must be atomic. */
PT_INTERNAL void pt_session_relocate(pt_session *session);

/* Takes a new set, and moves no counts to it. */
PT_INTERNAL void pt_session_leave_shared_set(pt_session *session);

/* Leaves the parent's counts to the parent. `interrupted` is as for the host's in_child. */
PT_INTERNAL void pt_session_restart_in_child(pt_session *session, bool interrupted);

#endif
