/* What the public types are inside, and the conversions that every public call makes. */
#ifndef PT_LIBRARY_BOUNDARY_H
#define PT_LIBRARY_BOUNDARY_H

#include "base/output.h"
#include "profile/correlate/correlate.h"

#include <proftally/proftally.h>

struct proftally_profile {
    pt_profile model;
};

struct proftally_correlator {
    pt_correlator callback;
    pt_record_source source;
};

/* Stands for the path of an unnamed input in messages. */
#define PT_NAME_OF_MEMORY "profile in memory"

/* Takes `error` over. NULL stays NULL. */
proftally_error *pt_publish_error(pt_error *error);

/* Copies a caller's options, which may be NULL or of another version, into zeroed `known` ones. */
pt_error *pt_import_options(const void *given, void *known, size_t known_size);

/* A thread count as the layers below take it. */
static inline unsigned pt_import_threads(uint64_t threads) {
    return (unsigned)PT_MIN(threads, (uint64_t)UINT16_MAX);
}

/* Hands the contents of a memory output to the caller. */
pt_error *pt_publish_bytes(pt_output *output, void **data, size_t *size);

#endif
