/* Names the call targets and vtables in a raw profile, whose addresses change with each run. */
#ifndef PT_PROFILE_RAW_TARGETS_H
#define PT_PROFILE_RAW_TARGETS_H

#include "base/sort.h"
#include "profile/raw_part.h"

/* Set `part` and zero the rest. Each table is built when first needed. */
typedef struct {
    const pt_raw_part *part;
    bool has_functions;
    pt_map functions;            /* from address to record */
    PT_VECTOR(pt_keyed) vtables; /* likewise, in order of address */
} pt_raw_targets;

/* Replaces an address with the MD5 of the name at it, or with 0 if it is outside the module. */
pt_error *pt_resolve_target(pt_raw_targets *targets, pt_value_kind kind, uint64_t *value);

void pt_raw_targets_free(pt_raw_targets *targets);

#endif
