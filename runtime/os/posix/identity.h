/* What each system knows of this process, from which identity.c makes its pt_process_id. */
#ifndef PT_OS_POSIX_IDENTITY_H
#define PT_OS_POSIX_IDENTITY_H

#include "os/unix/calls.h"

/* Processes with the same scope see each other under the same numbers. 0 if unknown. */
PT_INTERNAL uint64_t pt_find_scope(void);

/* Random, and the same for every library until the next exec. It may be a secret of the host's. */
PT_INTERNAL uint64_t pt_seed_of_program(void);

#endif
