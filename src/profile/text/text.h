/* LLVM's text profile format. */
#ifndef PT_PROFILE_TEXT_TEXT_H
#define PT_PROFILE_TEXT_TEXT_H

#include "base/output.h"
#include "profile/shortcut.h"

/* Fills an empty profile, whose names point into `bytes`. `shortcut` may be NULL. */
pt_error *pt_decode_text(pt_bytes bytes, pt_shortcut *shortcut, pt_profile *profile);

/*
 * The header, any traces, and the functions in order of name and hash. As in an indexed profile, a
 * call target that has no function here is written as unknown.
 */
pt_error *pt_write_text_profile(const pt_profile *profile, unsigned threads, pt_output *output);

/* One function, with each site's values in the order that they have in memory. */
void pt_write_text_function(const pt_profile *profile, const pt_function *function,
                            pt_output *output);

#endif
