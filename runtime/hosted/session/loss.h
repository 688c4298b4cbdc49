/* What a session does when another program truncates or rewrites the file that it counts in. */
#ifndef PT_HOSTED_SESSION_LOSS_H
#define PT_HOSTED_SESSION_LOSS_H

#include "hosted/session/state.h"

/* If the address is in one of the session's sets, gives up its file, says so and returns true. */
PT_INTERNAL bool pt_session_survive_fault(pt_session *session, uintptr_t address);

/* Does the same for each set whose tag has been overwritten. */
PT_INTERNAL void pt_session_check_sets(pt_session *session);

#endif
