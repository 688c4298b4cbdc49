/* The session of the module that this copy of the runtime is linked into. */
#ifndef PT_HOSTED_API_OWN_H
#define PT_HOSTED_API_OWN_H

#include "hosted/session/write.h"

/* The calls have no argument that could lead to it. Only this folder uses it by name. */
PT_INTERNAL_VARIABLE pt_session pt_own_session;

/* Takes the lock, and prepares the session if this is the first call. */
PT_INTERNAL pt_visit pt_enter(void);

/* Gives up the lock. A call may have made the counters atomic, so their return is planned. */
PT_INTERNAL void pt_leave(const pt_visit *visit);

/* Holds the lock until the end of the scope. */
#define PT_VISIT __attribute__((cleanup(pt_leave), unused)) pt_visit visit = pt_enter()

/* In hooks.c. Also counts the values that came before the session was prepared. */
PT_INTERNAL void pt_enable_hooks(void);

/* In deliver.c. Called without the lock. Says any failure, and frees the parcel. */
PT_INTERNAL pt_status pt_deliver(pt_parcel *parcel);

#endif
