/*
 * The decoders behind pt_profile_read. Each fills an empty profile. The indexed and text ones
 * leave names pointing into `bytes`.
 */
#ifndef PT_PROFILE_DECODE_H
#define PT_PROFILE_DECODE_H

#include "profile/read.h"

pt_error *pt_decode_raw(pt_bytes bytes, const pt_correlator *correlator, pt_profile *profile);
pt_error *pt_decode_indexed(pt_bytes bytes, pt_profile *profile);
pt_error *pt_decode_text(pt_bytes bytes, pt_profile *profile);

/* Counters, still in the file, that are to be added to a function. */
typedef struct {
    pt_function *function;
    const uint8_t *counters; /* little-endian, and as many as the function has */
} pt_addition;

typedef PT_VECTOR(pt_addition) pt_additions;

/*
 * For merging. A record that is only counters, for a function that `sum` has, is not copied into
 * `profile`: it goes to `additions`, or nowhere if it is all zero.
 */
pt_error *pt_decode_indexed_against(pt_bytes bytes, const pt_profile *sum, pt_additions *additions,
                                    pt_profile *profile);

/* Loads a file into `arena`. A console log is replaced by the raw profiles that it holds. */
pt_error *pt_load_profile_bytes(const pt_file *file, unsigned threads, pt_arena *arena,
                                pt_bytes *bytes);

/* Decodes what pt_load_profile_bytes gave, whatever its kind. */
pt_error *pt_decode_profile(pt_bytes bytes, const pt_correlator *correlator, pt_profile *profile);

#endif
