/* Adding one in-memory profile to another. */
#ifndef PT_PROFILE_COMBINE_H
#define PT_PROFILE_COMBINE_H

#include "profile/merge.h"

/*
 * Adds `addend`, times `weight`, to `sum`, copying what it needs. Fails without changing `sum` if
 * their kinds of instrumentation do not mix. Call pt_profile_settle after the last addition.
 */
pt_error *pt_profile_add(pt_profile *sum, const pt_profile *addend, uint64_t weight);

/* The same with weight 1, but frees `addend`, and takes over its memory if that saves work. */
pt_error *pt_profile_absorb(pt_profile *sum, pt_profile *addend);

/* Adds one function to the one of `sum` that is called `name` and has the same hash. */
pt_error *pt_profile_add_as(pt_profile *sum, pt_string name, uint64_t name_md5,
                            const pt_function *addend, uint64_t weight);

/* Adds `addend` to `function`, which belongs to `profile`. False if out of memory. */
bool pt_function_add(pt_profile *profile, pt_function *function, const pt_function *addend,
                     uint64_t weight);

/* Adds as many little-endian counters as `function` has. Neither side is marked hot or warm. */
void pt_function_add_stored(pt_function *function, const uint8_t *counters, uint64_t weight);

/* Adds all but the functions: flags, binary ids, vtable names and traces. */
pt_error *pt_profile_add_metadata(pt_profile *sum, const pt_profile *addend);

/* Puts a sum in its one canonical form, and notes its conflicts in `outcome`. */
pt_error *pt_profile_settle(pt_profile *sum, pt_merge_outcome *outcome);

#endif
