/*
 * What differs from run to run in a raw profile. It is decoded in full before any of it is added,
 * so that a damaged file adds nothing.
 */
#ifndef PT_PROFILE_RAW_COUNTS_H
#define PT_PROFILE_RAW_COUNTS_H

#include "base/sort.h"
#include "profile/tally.h"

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

/* `part` must match the tally. Moves `file` past the value data, and appends to `timestamps`. */
pt_error *pt_decode_counts(const pt_tally *tally, const pt_raw_part *part, pt_cursor *file,
                           pt_arena *scratch, pt_raw_counts *counts, pt_timestamps *timestamps);

bool pt_has_implausible_count(const pt_raw_counts *counts, size_t counter_count);

pt_error *pt_tally_add(pt_tally *tally, const pt_raw_counts *counts, uint64_t weight);

/* Adds the trace that one file's timestamps make up, if there are any, to `profile`. */
pt_error *pt_add_timestamp_trace(pt_timestamps *timestamps, uint64_t weight, pt_profile *profile);

#endif
