/*
 * The running sum of one binary's raw profiles.
 *
 * All profiles of a binary have the same records and names, and decoding those is nearly all the
 * work of reading one. A tally decodes them once, into functions whose counters point into one
 * array that mirrors the counter section. Each further profile is then only compared with the
 * first, and added to that array as a vector.
 */
#ifndef PT_PROFILE_TALLY_H
#define PT_PROFILE_TALLY_H

#include "profile/raw_targets.h"

/* A record that has value data. */
typedef struct {
    uint32_t function; /* its position in the profile, or PT_NO_FUNCTION to drop the data */
    uint16_t site_counts[PT_VALUE_KIND_COUNT];
} pt_valued_record;

#define PT_NO_FUNCTION UINT32_MAX

/* A record that has a timestamp. */
typedef struct {
    uint64_t name_md5;
    uint64_t offset; /* in the counter section */
} pt_timed_record;

typedef struct {
    pt_profile *profile;
    size_t first_function; /* the profile's functions from here on are the tally's */

    /* These mirror the sections, with a u64 per counter. They are in the profile's arena. */
    uint64_t *counters;
    uint64_t *uniform_counters;
    uint8_t *bitmaps;

    /* What does not change after pt_tally_start; any thread may read it. */
    PT_VECTOR(pt_valued_record) valued_records;
    PT_VECTOR(pt_timed_record) timed_records;
    PT_VECTOR(uint64_t) uniform_offsets; /* per function */
    pt_function_index functions;         /* only if there is value data */
    size_t counter_count;

    size_t additions;
    uint64_t ceiling; /* no counter is above this */
    bool overflowed;
} pt_tally;

/* Appends the part's functions to `profile`, with all counts zero. `correlator` may be NULL. */
pt_error *pt_tally_start(pt_tally *tally, const pt_raw_part *part, const pt_correlator *correlator,
                         unsigned threads, pt_profile *profile);

/* Completes the profile's functions after the last addition. */
pt_error *pt_tally_finish(pt_tally *tally);

/* Frees all but the profile. */
void pt_tally_free(pt_tally *tally);

#endif
