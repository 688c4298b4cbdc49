/* Changes to a merged profile before it is written. */
#ifndef PT_PROFILE_EDIT_H
#define PT_PROFILE_EDIT_H

#include "base/pattern.h"
#include "profile/combine.h"

/* Drops each name whose functions all have zero counters and bitmaps. */
pt_error *pt_profile_drop_unrun(pt_profile *profile);

/* Vtable targets stay, as MD5s, which is all that a compiler needs. */
void pt_profile_drop_vtable_names(pt_profile *profile);

/* Keeps the names that match `wanted` and not `unwanted`. Either may be NULL. */
pt_error *pt_profile_filter(pt_profile *profile, const pt_pattern *wanted,
                            const pt_pattern *unwanted);

typedef struct {
    PT_VECTOR(pt_symbol) new_names;
    pt_map index; /* from the MD5 of an old name */
} pt_renaming;

/* Parses lines of "OLD NEW". The names stay in `text`. */
pt_error *pt_renaming_parse(pt_bytes text, pt_renaming *renaming);
void pt_renaming_free(pt_renaming *renaming);

/* Renames functions, also where they are call targets or in traces, adding up those that meet. */
pt_error *pt_profile_rename(pt_profile *profile, const pt_renaming *renaming,
                            pt_conflicts *conflicts);

#endif
