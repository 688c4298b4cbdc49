#include "profile/merge/groups.h"

#include "base/hash.h"
#include "profile/combine.h"

uint64_t pt_binary_key(const pt_profile *profile, size_t input) {
    uint64_t key = 0;
    for (size_t i = 0; i < profile->binary_ids.count; i++)
        key += pt_hash(profile->binary_ids.items[i].data, profile->binary_ids.items[i].size);
    if (profile->binary_ids.count == 0 && profile->form != PT_FORM_RAW)
        key = input;
    for (size_t i = 0; profile->binary_ids.count == 0 && i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        const uint64_t words[] = {key, function->name_md5, function->hash, function->counter_count};
        key = pt_hash(words, sizeof words);
    }
    return pt_hash_pair(key, profile->variant & PT_KIND_FLAGS);
}

pt_profile *pt_group_sum(pt_group_set *set, uint64_t key, size_t first_input, size_t input_count) {
    uint32_t index = (uint32_t)set->groups.count;
    if (!pt_map_get(&set->index, key, &index) &&
        !(PT_PUSH(&set->keys, key) &&
          PT_PUSH(&set->groups, (pt_profile_group){.first_input = SIZE_MAX}) &&
          pt_map_add(&set->index, key, index)))
        return NULL;
    pt_profile_group *group = &set->groups.items[index];
    group->first_input = PT_MIN(group->first_input, first_input);
    group->input_count += input_count;
    return &group->profile;
}

pt_error *pt_group_set_absorb(pt_group_set *set, pt_group_set *donor) {
    for (size_t i = 0; i < donor->groups.count; i++) {
        pt_profile_group *group = &donor->groups.items[i];
        pt_profile *sum =
            pt_group_sum(set, donor->keys.items[i], group->first_input, group->input_count);
        PT_TRY_ALLOC(sum);
        PT_TRY(pt_profile_adopt(sum, &group->profile));
    }
    return NULL;
}

void pt_profile_groups_free(pt_profile_groups *groups) {
    for (size_t i = 0; i < groups->count; i++)
        pt_profile_free(&groups->items[i].profile);
    PT_VECTOR_FREE(groups);
}

void pt_group_set_free(pt_group_set *set) {
    pt_profile_groups_free(&set->groups);
    PT_VECTOR_FREE(&set->keys);
    pt_map_free(&set->index);
}
