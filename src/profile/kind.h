/* Which kinds of instrumentation may be added together. */
#ifndef PT_PROFILE_KIND_H
#define PT_PROFILE_KIND_H

#include "profile/profile.h"

/* These flags change what a function's counters mean, yet one file has one setting of each. */
#define PT_KIND_FLAGS                                                                              \
    (PT_VARIANT_IR | PT_VARIANT_ENTRY_ONLY | PT_VARIANT_ONE_BYTE | PT_VARIANT_ENTRY_FIRST |        \
     PT_VARIANT_LOOP_ENTRIES)

/* NULL if the variants mix. `other_name` is how the error refers to the profile with `other`. */
pt_error *pt_check_kinds_mix(uint64_t variant, uint64_t other, const char *other_name);

#endif
