/* What a call to the system leaves behind. */
#ifndef PT_OS_UNIX_RESULTS_H
#define PT_OS_UNIX_RESULTS_H

#include "os/os.h"

static inline pt_status pt_status_of(long result) {
    return result < 0 && result > -4096 ? (pt_status)-result : PT_OK;
}

/* The first 64 signals as a set. */
#define PT_SIGNAL_BIT(number) (UINT64_C(1) << ((number) - 1))

/* Takes back the signal that a write with this result raised. It must be blocked. */
PT_INTERNAL void pt_discard_signal_of(pt_status status);

#endif
