/* Where a session's counts are to go. */
#ifndef PT_HOSTED_SESSION_OUTPUT_H
#define PT_HOSTED_SESSION_OUTPUT_H

#include "hosted/session/state.h"

/* LLVM_PROFILE_FILE, or else the pattern that the compiler was given, or else the default. */
PT_INTERNAL const char *pt_usual_pattern(const pt_session *session);

/* Changes the destination and returns true, unless the pattern gives the same one. */
PT_INTERNAL bool pt_choose_destination(pt_session *session, const char *pattern);

/* Chooses the usual one if there is none yet. */
PT_INTERNAL pt_destination *pt_session_destination(pt_session *session);

PT_INTERNAL bool pt_goes_to_named_file(const pt_session *session);

/* False after a chroot, and if the program has mounted something over the file's folder. */
PT_INTERNAL bool pt_name_is_unchanged(const pt_session *session);

/* Whether the process may still open the file that the session counts in. */
PT_INTERNAL bool pt_session_can_reach_file(const pt_session *session);

/* For pt_module_facts, with the session as its context. */
PT_INTERNAL bool pt_session_recall_survey(pt_description *module, void *context);

#endif
