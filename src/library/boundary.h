/* What the public types are inside, and the conversions that every public call makes. */
#ifndef PT_LIBRARY_BOUNDARY_H
#define PT_LIBRARY_BOUNDARY_H

#include "base/messenger.h"
#include "coverage/coverage.h"
#include "os/parallel.h"
#include "profile/correlate/correlate.h"

#include <proftally/proftally.h>

struct proftally_profile {
    pt_profile model;
};

struct proftally_correlator {
    pt_correlator callback;
    pt_record_source source;
};

struct proftally_coverage {
    pt_coverage model;
};

/* Stands for the path of an unnamed input in messages. */
#define PT_NAME_OF_MEMORY "profile in memory"

/* Takes `error` over. NULL stays NULL. */
proftally_error *pt_publish_error(pt_error *error);

/* Copies a caller's options, which may be NULL or of another version, into zeroed `known` ones. */
pt_error *pt_import_options(const void *given, void *known, size_t known_size);

/* A job only reads its settings. */
static inline pt_words pt_borrow_list(proftally_list list) {
    return (pt_words){.items = (const char **)list.items, .count = list.count};
}

/* Hands the contents of a memory output to the caller. */
pt_error *pt_publish_bytes(pt_output *output, void **data, size_t *size);

proftally_totals pt_publish_totals(const pt_totals *totals);

/*
 * Carries a job's messages to the caller's handlers. Those hear of warnings only on the caller's
 * thread, so what other threads say waits until pt_relay_finish.
 */
typedef struct {
    pt_messenger messenger;
    proftally_warning_handler *warn;
    void (*progress)(void *context, size_t done, size_t total);
    void *context;
    pt_thread_id caller;
    pt_mutex lock;
    pt_output waiting; /* each a byte for its kind, and a text with its NUL */
} pt_relay;

/* Keep the relay in place until it is finished. Returns its messenger. */
const pt_messenger *pt_relay_start(pt_relay *relay, proftally_warning_handler *warn, void *context);

/* Returns `error`, or else one for a message that was lost. */
pt_error *pt_relay_finish(pt_relay *relay, pt_error *error);

#endif
