#include "profile/repeats.h"

#include "profile/combine.h"

static bool has_repeats(const pt_profile *profile) {
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        if (function->next_of_name &&
            pt_profile_find(profile, function->name_md5, function->hash) != function)
            return true;
    }
    return false;
}

pt_error *pt_without_repeats(const pt_profile **profile, pt_profile *storage) {
    if (!has_repeats(*profile))
        return NULL;
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    PT_TRY(pt_profile_add(storage, *profile, 1));
    PT_TRY(pt_profile_settle(storage, &outcome));
    *profile = storage;
    return NULL;
}
