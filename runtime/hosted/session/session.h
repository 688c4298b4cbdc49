/*
 * One module's part in its process's profile: where its counts are, and where they are to go.
 * Everything here is called with the lock held.
 */
#ifndef PT_HOSTED_SESSION_SESSION_H
#define PT_HOSTED_SESSION_SESSION_H

#include "hosted/session/output.h"

/* Describes the module, whose binary is known, and joins the process. */
PT_INTERNAL void pt_session_prepare(pt_session *session, pt_process *process,
                                    pt_module_facts facts);

/* From PT_STANDING_BY to PT_RUNNING. */
PT_INTERNAL void pt_session_start(pt_session *session);

/* Makes the counts of a module that is not started yet safe to move while threads count. */
PT_INTERNAL void pt_session_stand_by(pt_session *session);

/* NULL stands for LLVM_PROFILE_FILE, or else the compiler's pattern, or else the default. */
PT_INTERNAL void pt_session_set_pattern(pt_session *session, const char *pattern);
PT_INTERNAL void pt_session_set_file_object(pt_session *session, void *file_object, bool merges);

/* Stops writing until the next reset. Counts that have not been written are left out. */
PT_INTERNAL void pt_session_pause(pt_session *session);
PT_INTERNAL void pt_session_reset(pt_session *session);

/* The program is to read the counters itself, so from now on they hold its own counts only. */
PT_INTERNAL void pt_session_expose(pt_session *session);

/* Notices a rewritten file, makes updates atomic, and leaves all counts in the session's own set.
 */
PT_INTERNAL void pt_session_gather(pt_session *session);

#endif
