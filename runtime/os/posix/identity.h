/* What each system knows of this process, from which identity.c makes its pt_process_id. */
#ifndef PT_OS_POSIX_IDENTITY_H
#define PT_OS_POSIX_IDENTITY_H

#include "core/hash.h"
#include "os/unix/calls.h"

/* Processes with the same scope see each other under the same numbers. 0 if unknown. */
PT_INTERNAL uint64_t pt_find_scope(void);

/* Random, and the same for every library until the next exec. It may be a secret of the host's. */
PT_INTERNAL uint64_t pt_seed_of_program(void);

/* The kernel names a process for its program. Only an exec changes that. 0 stands for unknown. */
static inline uint64_t pt_hash_of_name(const char *name, size_t size) {
    return size ? pt_hash_bytes(0, name, size) | 1 : 0;
}

PT_INTERNAL uint64_t pt_name_of_process(uint64_t number);

/* Whether a live process of this name may have executed nothing since it was forked. */
PT_INTERNAL bool pt_may_have_fork_named(uint64_t name);

#endif
