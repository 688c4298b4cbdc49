/* The small parts of an indexed profile that surround its function table, encoded in memory. */
#ifndef PT_PROFILE_INDEXED_PARTS_H
#define PT_PROFILE_INDEXED_PARTS_H

#include "profile/indexed_write.h"

/* A part that the file will not have is empty. */
typedef struct {
    pt_output summaries;
    pt_output binary_ids;
    pt_output vtable_names;
    pt_output traces;
} pt_indexed_parts;

pt_error *pt_indexed_parts_build(const pt_profile *profile, const pt_indexed_options *options,
                                 pt_indexed_parts *parts);
void pt_indexed_parts_free(pt_indexed_parts *parts);

#endif
