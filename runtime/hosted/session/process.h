/* Sets up what the modules of a process share, and passes the host's events on to their sessions.
 */
#ifndef PT_HOSTED_SESSION_PROCESS_H
#define PT_HOSTED_SESSION_PROCESS_H

#include "hosted/session/state.h"

/* Called once, without the lock. The process then depends on this module's code. */
PT_INTERNAL void pt_process_begin(pt_process *process, bool is_programs);

#endif
