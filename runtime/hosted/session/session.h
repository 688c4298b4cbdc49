/*
 * One module's part in its process's profile: where its counts are, and where they are to go.
 * Everything here is called with the lock held.
 */
#ifndef PT_HOSTED_SESSION_SESSION_H
#define PT_HOSTED_SESSION_SESSION_H

#include "hosted/session/state.h"

/* Describes the module, whose binary is known, and joins the process. */
void pt_session_prepare(pt_session *session, pt_process *process, pt_module_facts facts);

/* From PT_STANDING_BY to PT_RUNNING. */
void pt_session_start(pt_session *session);

/* Makes the counts of a module that is not started yet safe to move while threads count. */
void pt_session_stand_by(pt_session *session);

pt_destination *pt_session_destination(pt_session *session);

/* NULL stands for LLVM_PROFILE_FILE, or else the compiler's pattern, or else the default. */
void pt_session_set_pattern(pt_session *session, const char *pattern);
void pt_session_set_file_object(pt_session *session, void *file_object, bool merges);

/* Stops writing until the next reset. Counts that have not been written are left out. */
void pt_session_pause(pt_session *session);
void pt_session_reset(pt_session *session);

/* The program is to read the counters itself, so from now on they hold its own counts only. */
void pt_session_expose(pt_session *session);

/* Whether a child that is forked now could open the file that the session counts in. */
bool pt_session_can_reach_file(const pt_session *session);
void pt_session_restart_in_child(pt_session *session, bool interrupted);

/* If the address is in one of the session's sets, gives up its file, says so and returns true. */
bool pt_session_survive_fault(pt_session *session, uintptr_t address);

/* ---- For write.c ---- */

/* Notices sets whose file has been rewritten. */
void pt_session_check_sets(pt_session *session);

/* Does that, and leaves all counts in the session's own set. */
void pt_session_gather(pt_session *session);

/* Moves this process's counts to a new set, where they should now be. */
void pt_session_relocate(pt_session *session);

#endif
