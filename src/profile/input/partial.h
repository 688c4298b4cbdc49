/*
 * A partial sum: the state of a merge as bytes, which a later merge takes as an input.
 *
 * An indexed profile would not do. It keeps 255 values per site and a sample of the traces, turns
 * uniformity counts into bits, and forgets conflicts and which compilers made its inputs. This form
 * passes between processes of one release, and is not for keeping.
 */
#ifndef PT_PROFILE_INPUT_PARTIAL_H
#define PT_PROFILE_INPUT_PARTIAL_H

#include "base/output.h"
#include "profile/profile.h"

bool pt_is_partial(pt_bytes bytes);

/* `sum` comes from pt_merge, unsettled and with all its traces. */
void pt_write_partial(const pt_profile *sum, pt_output *output);

/* Fills an empty profile, whose names point into `bytes`. */
pt_error *pt_decode_partial(pt_bytes bytes, pt_profile *sum);

#endif
