/*
 * The running sum of one binary's raw profiles.
 *
 * All profiles of a binary have the same records and names, and decoding those is nearly all the
 * work of reading one. An accumulator decodes them once, into functions whose counters point into
 * one array that mirrors the counter section. Each further profile is then only compared with the
 * first, and added to that array as a vector.
 */
#ifndef PT_PROFILE_RAW_ACCUMULATOR_H
#define PT_PROFILE_RAW_ACCUMULATOR_H

#include "base/sort.h"
#include "profile/raw/targets.h"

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
    size_t first_function; /* the profile's functions from here on are the accumulator's */

    /* These mirror the sections, with a u64 per counter. They are in the profile's arena. */
    uint64_t *counters;
    uint64_t *uniform_counters;
    uint8_t *bitmaps;

    /* What does not change after pt_accumulator_start; any thread may read it. */
    PT_VECTOR(pt_valued_record) valued_records;
    PT_VECTOR(pt_timed_record) timed_records;
    PT_VECTOR(uint64_t) uniform_offsets; /* per function */
    pt_function_index functions;         /* only if there is value data */
    size_t counter_count;

    size_t additions;
    uint64_t ceiling; /* no counter is above this */
    bool overflowed;
} pt_raw_accumulator;

/* Appends the part's functions to `profile`, with all counts zero. `correlator` may be NULL. */
pt_error *pt_accumulator_start(pt_raw_accumulator *accumulator, const pt_raw_part *part,
                               const pt_correlator *correlator, unsigned threads,
                               pt_profile *profile);

/* Completes the profile's functions after the last addition. */
pt_error *pt_accumulator_finish(pt_raw_accumulator *accumulator);

/* Frees all but the profile. */
void pt_accumulator_free(pt_raw_accumulator *accumulator);

/*
 * What differs from run to run in a raw profile. It is decoded in full before any of it is added,
 * so that a damaged file adds nothing.
 */

/* No real run counts this far. */
#define PT_PLAUSIBLE_COUNT (UINT64_C(1) << 56)

/* The values that one run saw at one site. */
typedef struct pt_site_values {
    const struct pt_site_values *next;
    uint32_t function;
    uint32_t site;
    pt_value_site values;
} pt_site_values;

/* Points into the file's bytes and into a scratch arena. */
typedef struct {
    const uint8_t *counters; /* a u64 per counter, in host byte order */
    const uint32_t *used_blocks;
    size_t used_block_count;
    uint64_t counter_bits; /* all counters ORed together */
    const uint64_t *uniform_counters;
    size_t uniform_count;
    pt_bytes bitmaps;
    const pt_site_values *sites;
} pt_raw_counts;

/* When each function first ran: the key is the timestamp and the value the name's MD5. */
typedef PT_VECTOR(pt_keyed) pt_timestamps;

/*
 * `part` must match the accumulator. Moves `file` past the value data, and appends to `timestamps`.
 */
pt_error *pt_decode_counts(const pt_raw_accumulator *accumulator, const pt_raw_part *part,
                           pt_cursor *file, pt_arena *scratch, pt_raw_counts *counts,
                           pt_timestamps *timestamps);

bool pt_has_implausible_count(const pt_raw_counts *counts, size_t counter_count);

pt_error *pt_accumulator_add(pt_raw_accumulator *accumulator, const pt_raw_counts *counts,
                             uint64_t weight);

/* Adds the trace that one file's timestamps make up, if there are any, to `profile`. */
pt_error *pt_add_timestamp_trace(pt_timestamps *timestamps, uint64_t weight, pt_profile *profile);

#endif
