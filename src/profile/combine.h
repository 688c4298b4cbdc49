/* Adding one in-memory profile to another. */
#ifndef PT_PROFILE_COMBINE_H
#define PT_PROFILE_COMBINE_H

#include "profile/merge.h"

/*
 * Adds `addend`, times `weight`, to `sum`, copying what it needs. Fails without changing `sum` if
 * their kinds of instrumentation do not mix. Call pt_profile_settle after the last addition.
 */
pt_error *pt_profile_add(pt_profile *sum, const pt_profile *addend, uint64_t weight);

/* Puts a sum in its one canonical form, and notes its conflicts in `outcome`. */
pt_error *pt_profile_settle(pt_profile *sum, pt_merge_outcome *outcome);

#endif
