/* A raw or text file may list one function many times: once for each module or run in it. */
#ifndef PT_PROFILE_REPEATS_H
#define PT_PROFILE_REPEATS_H

#include "profile/profile.h"

/*
 * If `*profile` repeats a name and hash, fills the empty `storage` with a copy in which the repeats
 * are added up, and points `*profile` at that.
 */
pt_error *pt_without_repeats(const pt_profile **profile, pt_profile *storage);

#endif
