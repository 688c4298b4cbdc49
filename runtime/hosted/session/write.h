/* Makes counts permanent: those in a file by raising the baseline, the others by writing them. */
#ifndef PT_HOSTED_SESSION_WRITE_H
#define PT_HOSTED_SESSION_WRITE_H

#include "hosted/session/state.h"

/*
 * Counts for a stream or a FILE. Those can block for as long as the host likes, so the caller
 * delivers the parcel once it has given up the lock. It is empty if there is nothing to deliver.
 */
typedef struct {
    pt_counts counts;
    pt_os_file stream;
    void *file_object;
    bool merges;
} pt_parcel;

/* Makes the counts so far permanent: in the output, and safe from a reset. Says any failure. */
PT_INTERNAL pt_status pt_session_write(pt_session *session, pt_parcel *parcel);

/* Moves the counts to a new file if theirs has been removed, renamed or cut, or says that it
 * cannot. */
PT_INTERNAL void pt_session_follow_file(pt_session *session);

/* Writes what is in memory, and ends the leases. After that the session counts for nothing. */
PT_INTERNAL void pt_session_finish(pt_session *session, bool is_unloading, pt_parcel *parcel);

/* Folds the file, if the session has finished and was its last user. */
PT_INTERNAL void pt_session_tidy(pt_session *session);

/* For a finished session. If none of the module's code can run again, also frees everything. */
PT_INTERNAL void pt_session_leave_process(pt_session *session, bool is_unloading);

/* A snapshot of this process's counts since the last reset. */
PT_INTERNAL pt_status pt_session_own_counts(pt_session *session, pt_counts *snapshot);

#endif
