/* The sums that one thread of a merge builds: a single one, or one per binary. */
#ifndef PT_PROFILE_MERGE_GROUPS_H
#define PT_PROFILE_MERGE_GROUPS_H

#include "profile/merge/merge.h"

typedef struct {
    pt_profile_groups groups;
    PT_VECTOR(uint64_t) keys; /* one per group */
    pt_map index;
} pt_group_set;

/* Equal for profiles of the same binaries. `input` keeps apart files that name no binary. */
uint64_t pt_binary_key(const pt_profile *profile, size_t input);

/* Finds or adds the group, and counts some inputs toward it. NULL if out of memory. */
pt_profile *pt_group_sum(pt_group_set *set, uint64_t key, size_t first_input, size_t input_count);

/* Moves every sum of `donor` into `set`. */
pt_error *pt_group_set_absorb(pt_group_set *set, pt_group_set *donor);

void pt_group_set_free(pt_group_set *set);

#endif
