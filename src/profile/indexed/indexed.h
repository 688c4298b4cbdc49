/* Indexed profiles, as a compiler reads them. */
#ifndef PT_PROFILE_INDEXED_INDEXED_H
#define PT_PROFILE_INDEXED_INDEXED_H

#include "base/output.h"
#include "profile/shortcut.h"

/* Fills an empty profile, whose names point into `bytes`. `shortcut` may be NULL. */
pt_error *pt_decode_indexed(pt_bytes bytes, pt_shortcut *shortcut, pt_profile *profile);

typedef struct {
    unsigned version; /* from pt_choose_output_version */
    unsigned threads;
} pt_indexed_options;

/* Writes a settled profile, leaving out what the version cannot hold. Never seeks. */
pt_error *pt_write_indexed_profile(const pt_profile *profile, const pt_indexed_options *options,
                                   pt_output *output);

#endif
