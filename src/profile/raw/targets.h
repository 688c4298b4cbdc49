/* Names the call targets and vtables in a raw profile, whose addresses change with each run. */
#ifndef PT_PROFILE_RAW_TARGETS_H
#define PT_PROFILE_RAW_TARGETS_H

#include "base/sort.h"
#include "profile/raw/part.h"

/* Records by their function's distance from one of them, which moving a program does not change. */
typedef struct {
    pt_map by_distance;
    size_t origin; /* the first record that has an address */
} pt_function_index;

pt_error *pt_index_functions(const pt_raw_part *part, pt_function_index *index);

/* Set the first two members and zero the rest. Each table is built when first needed. */
typedef struct {
    const pt_raw_part *part;
    const pt_function_index *usual; /* of another run of the same binary */
    bool has_own;
    pt_function_index own;
    PT_VECTOR(pt_keyed) vtables; /* the offsets of their records, by address */
} pt_raw_targets;

/* Replaces an address with the MD5 of the name at it, or with 0 if it is outside the module. */
pt_error *pt_resolve_target(pt_raw_targets *targets, pt_value_kind kind, uint64_t *value);

void pt_raw_targets_free(pt_raw_targets *targets);

#endif
