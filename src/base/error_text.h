#ifndef PT_BASE_ERROR_TEXT_H
#define PT_BASE_ERROR_TEXT_H

#include "base/output.h"

#include <inttypes.h>

/* "FILE: CAUSE (at byte N)", with the parts that the error has. */
static inline void pt_put_error(pt_output *output, const pt_error *error) {
    if (error->path)
        pt_putf(output, "%s: ", error->path);
    pt_put(output, error->cause);
    if (error->offset != PT_NO_OFFSET)
        pt_putf(output, " (at byte %" PRIu64 ")", error->offset);
}

#endif
