#ifndef PT_PROFILE_INDEXED_WRITE_H
#define PT_PROFILE_INDEXED_WRITE_H

#include "base/output.h"
#include "profile/profile.h"

typedef struct {
    unsigned version; /* from pt_label_profile */
    unsigned threads;
} pt_indexed_options;

/* Writes a settled profile, leaving out what the version cannot hold. Never seeks. */
pt_error *pt_write_indexed_profile(const pt_profile *profile, const pt_indexed_options *options,
                                   pt_output *output);

#endif
